import { hasFlag, withoutFlags } from "../../model/args.ts";
import { unique } from "../../model/collections.ts";
import type { Arg, Note, Process } from "../../model/launch.ts";
import { quoteLiteral } from "../../model/shell-quote.ts";
import type { Recipe, RecipeService } from "../../upstream/recipe/schema.ts";
import { PLACES } from "../placement/places.ts";
import { PUBLIC_PORT } from "../placement.ts";
import { verbatimArgs } from "../recipe/arguments.ts";
import { yamlText } from "../recipe/file-text.ts";
import { joinParts, type LaunchPart } from "../recipe/job.ts";
import type { Router, RouterPlan, Serving } from "../router.ts";
import { isRecentEnough } from "../variants/image-age.ts";
import { addSettings, dropSettings } from "../variants/settings.ts";
import { type Translation, Underivable } from "../variants/support.ts";
import { DYNAMO_ONLY } from "./dynamo/workers.ts";

const DEFAULT_VERSION = "0.8.0";
const NVIDIA_INDEX = "https://pypi.nvidia.com";
const NATS_STORE = "/tmp/nats";
const SOURCE = "https://github.com/ai-dynamo/dynamo";
const CHECKOUT = "/tmp/dynamo";
const ETCD_PORT = 2379;
const NATS_PORT = 4222;
const POLICY_FILE = "router_policy.yaml";
const DYNAMO_VARIABLES = /^(DYN_|ETCD_ENDPOINTS$|NATS_SERVER$)/;
export const INSTALL_DYNAMO = "python3 -c 'import dynamo.runtime' 2>/dev/null || pip install ai-dynamo";
const NO_KV_EVENTS: Note = {
  code: "kv-events",
  process: "frontend",
  text: "The workers publish no KV events. Add --kv-events-config for Dynamo to route by what each has cached.",
};

/** The flags and variables through which any engine's processes talk to Dynamo. */
const DYNAMO_SETTINGS = new RegExp(
  "^(--(dyn-.*|(no-)?router-.*|(request|event)-plane|kv-events-config|discovery-backend|store-kv|endpoint|namespace|" +
    "migration-limit|frontend-decoding|active-(decode|prefill)-.*-threshold.*)|DYN_.*|DYNAMO_.*|ETCD_.*|NATS_SERVER)$",
);

/** How Dynamo's processes reach each other. */
interface DynamoPlanes {
  request?: string;
  event?: string;
  nats?: boolean;
}

export const dynamo: Router = {
  id: "dynamo",
  engines: ["sglang", "vllm", "trtllm"],
  runs: ({ cmd }) => cmd.includes("-m dynamo."),
  sessionHeader: ({ args, env }) =>
    hasFlag(args, "--router-session-affinity-ttl-secs") || env.DYN_ROUTER_SESSION_AFFINITY_TTL_SECS
      ? "X-Dynamo-Session-ID"
      : undefined,
  toolParserFlags: "--dyn-tool-call-parser",
  recipe: {
    frontend: "dynamo",
    startsBeforeWorkers: () => true,
    front,
    infrastructure,
    workerEnv: discoveryEnv,
    bookkeeping: ["DYN_SYSTEM_PORT", "DYN_LOG", "DYN_SKIP_SGLANG_LOG_FORMATTING"],
  },
  addTo,
  removeFrom,
  detach,
};

function dynamoEnv({ request = "tcp", event, nats }: DynamoPlanes = {}): Record<string, string> {
  return {
    DYN_REQUEST_PLANE: request,
    ...(event && { DYN_EVENT_PLANE: event }),
    ETCD_ENDPOINTS: `http://$ETCD_IP:${ETCD_PORT}`,
    ...(nats && { NATS_SERVER: `nats://$NATS_IP:${NATS_PORT}` }),
  };
}

function etcdProcess(): Process {
  return {
    kind: "etcd",
    count: 1,
    cmd: "etcd",
    args: [
      ["--data-dir", "/tmp/etcd"],
      ["--listen-client-urls", `http://0.0.0.0:${ETCD_PORT}`],
      ["--advertise-client-urls", `http://$ETCD_IP:${ETCD_PORT}`],
    ],
    env: {},
    removed: [],
  };
}

function dynamoFrontend(
  args: Process["args"] = [["--router-mode", "kv"]],
  env = dynamoEnv(),
  port = PUBLIC_PORT,
): Process {
  const cmd = "python3 -m dynamo.frontend";
  return { kind: "frontend", count: 1, cmd, args: [["--http-port", String(port)], ...args], env, removed: [] };
}

function front({ recipe, port }: RouterPlan): LaunchPart {
  const { args, env, worker_selection } = recipe.frontend;
  const policy: Arg[] = worker_selection ? [["--router-policy-config", POLICY_FILE]] : [];
  const stated = withoutFlags(verbatimArgs(args), "--http-port");
  return {
    processes: [
      dynamoFrontend([...stated, ...policy], { ...discoveryEnv(recipe), ...recipe.environment, ...env }, port),
    ],
    files: worker_selection ? [{ name: POLICY_FILE, content: yamlText({ worker_selection }) }] : [],
  };
}

function serviceOf(recipe: Recipe, type: string): RecipeService | undefined {
  return recipe.services.find((service) => service.type === type);
}

function usesNats(recipe: Recipe): boolean {
  const { request_plane, event_plane } = recipe.dynamo;
  return serviceOf(recipe, "nats")?.enabled ?? (request_plane === "nats" || event_plane === "nats");
}

/** How Dynamo's processes find each other. */
function discoveryEnv(recipe: Recipe): Record<string, string> {
  return dynamoEnv({ request: recipe.dynamo.request_plane, event: recipe.dynamo.event_plane, nats: usesNats(recipe) });
}

/** etcd, NATS and the installation of Dynamo. */
function infrastructure(recipe: Recipe): LaunchPart {
  const etcd = serviceOf(recipe, "etcd")?.enabled === false ? [] : [{ ...etcdProcess(), ...placeOf(recipe, "etcd") }];
  return joinParts({ processes: etcd, install: installLines(recipe.dynamo) }, usesNats(recipe) ? nats(recipe) : {});
}

function placeOf(recipe: Recipe, type: string): { placement: string } {
  const isDedicated = serviceOf(recipe, type)?.placement.node === "dedicated";
  return { placement: isDedicated ? PLACES.dedicated : PLACES.head };
}

function nats(recipe: Recipe): LaunchPart {
  const megabytes = Number(serviceOf(recipe, "nats")?.options.max_payload_mb);
  const server = { kind: "nats", count: 1, ...placeOf(recipe, "nats"), cmd: "nats-server", env: {}, removed: [] };
  if (!(megabytes > 0)) return { processes: [{ ...server, args: [["-js"], ["-sd", NATS_STORE]] }] };
  return {
    processes: [{ ...server, args: [["-c", "nats.conf"]] }],
    files: [
      {
        name: "nats.conf",
        content: `max_payload: ${megabytes * 1_048_576}\njetstream { store_dir: "${NATS_STORE}" }\n`,
      },
    ],
  };
}

function installLines({ install, top_of_tree, source }: Recipe["dynamo"]): string[] {
  if (!install) return [];
  const revision = top_of_tree ? "main" : (source.sha ?? source.rev);
  if (revision) {
    const cautions = [
      top_of_tree && "The run built Dynamo's main branch as it was on that day, which is not recorded.",
      source.patches.length > 0 &&
        `Before it built Dynamo, the run applied the Cargo patches ${source.patches.join("; ")}.`,
    ];
    const notes = cautions.flatMap((text) => (text ? [`# ${text.replace(/\s+/g, " ")}`] : []));
    const repository = source.git ?? SOURCE;
    const fork =
      repository.replace(/\.git$/, "") === SOURCE ? [] : ["# This Dynamo is the recipe's own fork. Review it first."];
    return [...notes, ...fork, ...buildLines(repository, revision)];
  }
  const version = source.wheel ?? source.pypi ?? DEFAULT_VERSION;
  const packages = ["ai-dynamo-runtime", "ai-dynamo"].map((name) => quoteLiteral(`${name}==${version}`));
  return [`pip install ${source.wheel ? "--pre " : ""}--extra-index-url ${NVIDIA_INDEX} ${packages.join(" ")}`];
}

/** The steps of Dynamo's own guide to building from source. Each names Dynamo, so that `removeFrom` drops it. */
function buildLines(repository: string, revision: string): string[] {
  const ref = quoteLiteral(revision);
  const tools = "build-essential libclang-dev protobuf-compiler curl git";
  return [
    `apt-get update && apt-get install -y ${tools} # to build Dynamo`,
    `command -v cargo >/dev/null || { curl -fsSL https://sh.rustup.rs | sh -s -- -y && . "$HOME/.cargo/env"; } # to build Dynamo`,
    `rm -rf ${CHECKOUT} && git clone -- ${quoteLiteral(repository)} ${CHECKOUT}`,
    `git -C ${CHECKOUT} switch --detach -- ${ref} || (git -C ${CHECKOUT} fetch origin -- ${ref} && git -C ${CHECKOUT} switch --detach FETCH_HEAD)`,
    `(cd ${CHECKOUT}/lib/bindings/python && pip install 'maturin[patchelf]' && maturin build --release -o ${CHECKOUT}/wheels)`,
    `pip install ${CHECKOUT}/wheels/ai_dynamo_runtime*.whl -e ${CHECKOUT}`,
  ];
}

function addTo(plain: Serving, translation: Translation): Serving {
  const { lane, point, engine, support, config, notes } = translation;
  const { vendors, inImageSince } = config.dynamo;
  if (!vendors.includes(lane.vendor)) {
    throw new Underivable(`Dynamo is not known to run ${engine.title} on ${lane.vendor.toUpperCase()} hardware.`);
  }
  const plane = { args: [["--request-plane", "tcp"]] as Arg[], env: dynamoEnv() };
  const kept = plain.processes.map((each) =>
    each.kind === "worker" ? addSettings(support.dynamoWorker(each, translation), plane) : each,
  );
  const hadRouter = point.launch.processes.some(({ kind }) => kind === "router");
  if (hadRouter && !kept.some(({ args }) => hasFlag(args, "--kv-events-config"))) notes.push(NO_KV_EVENTS);
  const etcd = kept.find(({ kind }) => kind === "etcd") ?? etcdProcess();
  const isInImage = inImageSince && isRecentEnough(point.image, inImageSince);
  return {
    processes: [etcd, dynamoFrontend(), ...kept.filter((each) => each !== etcd)],
    install: isInImage ? plain.install : [...plain.install, INSTALL_DYNAMO],
  };
}

function removeFrom({ processes, install }: Serving, translation: Translation): Serving {
  const kept = processes
    .filter(({ kind }) => kind !== "etcd")
    .map((each) => (each.kind === "worker" ? nativeWorker(each, translation) : detach(each)));
  // A KV store may keep its metadata in etcd.
  const { files } = translation.point.launch;
  const texts = [...kept.flatMap(({ env }) => Object.values(env)), ...files.map(({ content }) => content)];
  const etcd = texts.some((text) => text.includes("$ETCD_IP")) ? processes.filter(({ kind }) => kind === "etcd") : [];
  return { processes: [...etcd, ...kept], install: unique(install.filter((line) => !/dynamo/i.test(line))) };
}

function nativeWorker(worker: Process, translation: Translation): Process {
  const native = dropSettings(translation.support.nativeWorker(worker, translation), DYNAMO_SETTINGS, DYNAMO_ONLY);
  const preamble = native.preamble?.filter((line) => !/^(LOCAL_)?KV_EVENTS_\w+=/.test(line));
  return preamble ? { ...native, preamble } : native;
}

function detach(service: Process): Process {
  return dropSettings(service, DYNAMO_VARIABLES, DYNAMO_ONLY);
}
