import { posix } from "node:path";
import { withArg } from "../../../model/args.ts";
import { LaneError } from "../../../model/errors.ts";
import type { Process, RawLaunch } from "../../../model/launch.ts";
import { commandText } from "../../../model/shell-quote.ts";
import type { LaneJob } from "../job.ts";
import { SERVICE_PORT } from "../launcher.ts";
import type { Call } from "../shell/run.ts";
import type { Captured } from "./captured.ts";
import { asGflag, type CommandLine, splitCommandLine } from "./command-line.ts";
import { processEnv } from "./environment.ts";
import { Portable } from "./portable.ts";
import { engineProgramAt, programName } from "./programs.ts";
import { setupOf } from "./setup.ts";

const ROUTER_PORT = 8000;

interface Started extends CommandLine {
  call: Call;
  kind: string;
  port?: string;
}

/** What a run had started when the benchmark began, as a launch that works on any host. */
export function launchOf(captured: Captured): RawLaunch {
  const { job, trace } = captured;
  const { engine } = job;
  const started = trace.calls.flatMap((call) => (call.kind ? [parseCall(job, call, call.kind)] : []));
  const workers = started.filter(({ kind }) => kind === "worker");
  const [worker] = workers;
  if (!worker) throw new LaneError(`it starts no ${engine.title} server that the tool knows before the benchmark`);
  if (workers.length > 1) throw new LaneError(`it starts ${workers.length} servers on one node, which is not modelled`);
  for (const each of started) {
    if (each.kind === "service" && each.port === SERVICE_PORT && worker.port !== SERVICE_PORT) each.kind = "router";
  }

  const router = started.find(({ kind }) => kind === "router");
  const workerPort = engine.port.value + (router && engine.port.value === ROUTER_PORT ? 1 : 0);
  const ports = new Map([[worker.port ?? "", String(workerPort)]]);
  if (router?.port) ports.set(router.port, String(ROUTER_PORT));
  const portable = new Portable(captured, ports, worker.call.env);

  function toProcess({ call, kind, words, args }: Started): Process {
    const isWorker = kind === "worker";
    let flags = args.map((arg) => portable.arg(arg, call));
    if (isWorker) flags = withArg(flags, [engine.port.flag, String(workerPort)]);
    if (kind === "router") flags = withArg(flags, ["--port", String(ROUTER_PORT)]);
    return {
      kind,
      ...(isWorker && { role: "agg", nodes: 1 }),
      ...nameOf(call, started),
      count: 1,
      cmd: commandText(words.map((word) => portable.model(word, call))),
      args: flags,
      ...processEnv(call, captured, portable),
    };
  }

  const processes = started.map(toProcess);
  const revisions = [...trace.revisions].map(([id, revision]) => `The script downloads ${id} at revision ${revision}.`);
  return {
    processes,
    ...setupOf(captured, worker.call, portable),
    files: portable.files(),
    notes: revisions.map((text) => ({ code: "model-revision", text })),
  };
}

function parseCall(job: LaneJob, call: Call, kind: string): Started {
  const at = engineProgramAt(call.argv, job)?.at ?? 0;
  const argv = call.argv.map((word, index) =>
    index <= at && /\/bin\/[^/]+$/.test(word) ? posix.basename(word) : word,
  );
  const line = splitCommandLine(argv[0]?.startsWith("mooncake_") ? argv.map(asGflag) : argv, at);
  const flag = kind === "worker" ? job.engine.port.flag : "--port";
  return { ...line, call, kind, port: line.args.findLast(([name]) => name === flag)?.[1] };
}

/** Processes of one kind are numbered, and one of no known kind is named for its program. */
function nameOf(call: Call, started: Started[]): { name?: string } {
  const kind = started.find((each) => each.call === call)?.kind;
  const siblings = started.filter((each) => each.kind === kind);
  const number = siblings.length > 1 ? [siblings.findIndex((each) => each.call === call)] : [];
  const name = [...(kind === "service" ? [programName(call.argv)] : []), ...number].join(" ");
  return name ? { name } : {};
}
