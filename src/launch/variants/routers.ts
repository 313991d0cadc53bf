import { hasFlag, workersOf } from "../../model/args.ts";
import { unique, uniqueBy } from "../../model/collections.ts";
import type { Arg, Launch, Note, Process } from "../../model/launch.ts";
import { filesStillRead } from "../files.ts";
import { dynamoEnv, dynamoFrontend, etcdProcess, PUBLIC_PORT, type WorkerEndpoint } from "../placement.ts";
import { addSettings, DYNAMO_ONLY, DYNAMO_SETTINGS, dropSettings } from "./settings.ts";
import type { Translation, VariantSupport } from "./support.ts";

export const FRONT_KINDS = ["router", "frontend", "nginx", "nats"];
const DYNAMO_VARIABLES = /^(DYN_|ETCD_ENDPOINTS$|NATS_SERVER$)/;
const INSTALL_DYNAMO = "python3 -c 'import dynamo.runtime' 2>/dev/null || pip install ai-dynamo";
const NO_KV_EVENTS: Note = {
  code: "kv-events",
  text: "The workers publish no KV events. Add --kv-events-config for Dynamo to route by what each has cached.",
};

/** The launch with other processes, and without the files and notes that only the former ones needed. */
export function withProcesses(launch: Launch, processes: Process[]): Launch {
  const hasRawShell = processes.some(({ rawShell }) => rawShell?.length);
  const files = filesStillRead(launch, processes);
  const gone = launch.files.filter((file) => !files.includes(file));
  const notes = launch.notes.filter(
    ({ code, text }) => (code !== "raw-shell" || hasRawShell) && !gone.some(({ name }) => text.includes(name)),
  );
  return { ...launch, processes, files, notes };
}

export function withoutDynamoVariables(service: Process): Process {
  return dropSettings(service, DYNAMO_VARIABLES, DYNAMO_ONLY);
}

function rerouted(launch: Launch, router: string, processes: Process[], { notes }: Translation): Launch {
  const changed = withProcesses(launch, processes);
  const added = uniqueBy(notes, ({ text }) => text);
  return { ...changed, router, notes: [...changed.notes.filter(({ code }) => code !== "numa-bind"), ...added] };
}

export function toDynamo(
  launch: Launch,
  support: VariantSupport,
  translation: Translation,
  imageHasDynamo: boolean,
): Launch {
  const plane = { args: [["--request-plane", "tcp"]] as Arg[], env: dynamoEnv() };
  const kept = launch.processes
    .filter(({ kind }) => !FRONT_KINDS.includes(kind))
    .map((each) => (each.kind === "worker" ? addSettings(support.dynamoWorker(each, translation), plane) : each));
  const etcd = kept.find(({ kind }) => kind === "etcd") ?? etcdProcess();
  const processes = [etcd, dynamoFrontend(), ...kept.filter((each) => each !== etcd)];
  const hadRouter = launch.processes.some(({ kind }) => kind === "router");
  if (hadRouter && !kept.some(({ args }) => hasFlag(args, "--kv-events-config"))) translation.notes.push(NO_KV_EVENTS);
  const install = launch.install.filter((line) => !/[-_]router\b/.test(line));
  return {
    ...rerouted(launch, "dynamo", processes, translation),
    install: imageHasDynamo ? install : [...install, INSTALL_DYNAMO],
  };
}

function nativeWorker(worker: Process, support: VariantSupport, translation: Translation): Process {
  const native = dropSettings(support.nativeWorker(worker, translation), DYNAMO_SETTINGS, DYNAMO_ONLY);
  const preamble = native.preamble?.filter((line) => !/^(LOCAL_)?KV_EVENTS_\w+=/.test(line));
  return preamble ? { ...native, preamble } : native;
}

export function toNative(launch: Launch, router: string, support: VariantSupport, translation: Translation): Launch {
  const kept = launch.processes
    .filter(({ kind }) => kind !== "etcd" && !FRONT_KINDS.includes(kind))
    .map((each) => (each.kind === "worker" ? nativeWorker(each, support, translation) : withoutDynamoVariables(each)));
  const front = support.nativeRouter(workersOf({ processes: kept }));
  // A KV store may keep its metadata in etcd.
  const texts = [...kept.flatMap(({ env }) => Object.values(env)), ...launch.files.map(({ content }) => content)];
  const etcd = texts.some((text) => text.includes("$ETCD_IP")) ? launch.processes.filter(isEtcd) : [];
  const install = launch.install.filter((line) => !/dynamo/i.test(line));
  return {
    ...rerouted(launch, router, [...etcd, ...kept, ...(front ? [front.process] : [])], translation),
    install: unique([...install, ...(front?.install ?? [])]),
  };
}

function isEtcd({ kind }: Process): boolean {
  return kind === "etcd";
}

interface RouterDialect {
  cmd: string;
  /** The flag that turns on prefill and decode routing. */
  disaggregation: string;
  endpoints(worker: Process): WorkerEndpoint[];
  args?: Arg[];
}

/** A router that is told every worker's URL, and sends a request where its prefix is cached. */
export function cacheAwareRouter(workers: Process[], dialect: RouterDialect): Process {
  const of = (role: string): WorkerEndpoint[] =>
    workers.filter((worker) => (worker.role ?? "agg") === role).flatMap(dialect.endpoints);
  const targets: Arg[] = workers.some(({ role }) => role === "prefill")
    ? [
        [dialect.disaggregation],
        ...of("prefill").map(
          ({ url, bootstrapPort }): Arg => ["--prefill", url, ...(bootstrapPort ? [bootstrapPort] : [])],
        ),
        ...of("decode").map(({ url }): Arg => ["--decode", url]),
      ]
    : [["--worker-urls", ...of("agg").map(({ url }) => url)]];
  const args: Arg[] = [
    ["--host", "0.0.0.0"],
    ["--port", String(PUBLIC_PORT)],
    ["--policy", "cache_aware"],
    ...(dialect.args ?? []),
    ...targets,
  ];
  return { kind: "router", count: 1, cmd: dialect.cmd, args, env: {}, removed: [] };
}
