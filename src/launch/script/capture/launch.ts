import { posix } from "node:path";
import { withArg } from "../../../model/args.ts";
import { LaneError } from "../../../model/errors.ts";
import type { Arg, Process, RawLaunch, Removal } from "../../../model/launch.ts";
import { commandText, quoteWord } from "../../../model/shell-quote.ts";
import { matchesWildcard } from "../../../model/wildcard.ts";
import { PUBLIC_PORT } from "../../placement.ts";
import type { LaneJob } from "../job.ts";
import { SERVICE_PORT } from "../launcher.ts";
import { IMAGE_PATH } from "../shell/attempt.ts";
import type { Call } from "../shell/run.ts";
import type { Captured } from "./captured.ts";
import { Portable } from "./portable.ts";
import { engineProgramAt, programName } from "./programs.ts";
import { setupOf } from "./setup.ts";

interface StartedProcess extends SplitCommand {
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
  const workerPort = engine.port.value + (router && engine.port.value === PUBLIC_PORT ? 1 : 0);
  const ports = new Map([[worker.port ?? "", String(workerPort)]]);
  if (router?.port) ports.set(router.port, String(PUBLIC_PORT));
  const portable = new Portable(captured, ports, worker.call.env);

  function toProcess({ call, kind, words, args }: StartedProcess): Process {
    const isWorker = kind === "worker";
    let flags = args.map((arg) => portable.arg(arg, call));
    if (isWorker) flags = withArg(flags, [engine.port.flag, String(workerPort)]);
    if (kind === "router") flags = withArg(flags, ["--port", String(PUBLIC_PORT)]);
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

function parseCall(job: LaneJob, call: Call, kind: string): StartedProcess {
  const at = engineProgramAt(call.argv, job)?.at ?? 0;
  const argv = call.argv.map((word, index) =>
    index <= at && /\/bin\/[^/]+$/.test(word) ? posix.basename(word) : word,
  );
  const line = splitAtFirstFlag(argv[0]?.startsWith("mooncake_") ? argv.map(asGflag) : argv, at);
  const flag = kind === "worker" ? job.engine.port.flag : "--port";
  return { ...line, call, kind, port: line.args.findLast(([name]) => name === flag)?.[1] };
}

/** Processes of one kind are numbered, and one of no known kind is named for its program. */
function nameOf(call: Call, started: StartedProcess[]): { name?: string } {
  const kind = started.find((each) => each.call === call)?.kind;
  const siblings = started.filter((each) => each.kind === kind);
  const number = siblings.length > 1 ? [siblings.findIndex((each) => each.call === call)] : [];
  const name = [...(kind === "service" ? [programName(call.argv)] : []), ...number].join(" ");
  return name ? { name } : {};
}

interface SplitCommand {
  /** The program and its positional arguments. */
  words: string[];
  args: Arg[];
}

/** Flags that add a value each time, where any other keeps only its last. */
const REPEATABLE = new Set(["--prefill", "--decode", "--middleware", "--l2-adapter"]);

function isFlag(word: string): boolean {
  return /^--?[A-Za-z]\S*(=|$)/.test(word);
}

/** gflags reads `--x false` as `--x`, so a switch that was written with `=` needs its other spelling. */
function asGflag(word: string): string {
  return word.replace(/^--(\w+)=true$/, "--$1").replace(/^--(\w+)=false$/, "--no$1");
}

/** Splits a command at the first flag of the program, which starts at `programAt`. */
function splitAtFirstFlag(argv: string[], programAt: number): SplitCommand {
  const isPython = /^python[\d.]*$/.test(argv[programAt] ?? "");
  const subject = isPython ? argv.findIndex((word, index) => index > programAt && !word.startsWith("-")) : programAt;
  const first = argv.findIndex((word, index) => index > subject && isFlag(word));
  if (first < 0) return { words: argv, args: [] };

  const args: Arg[] = [];
  for (const word of argv.slice(first)) {
    if (!isFlag(word)) args.at(-1)?.push(word);
    else args.push((word.includes("=") ? word.split(/=(.*)/s, 2) : [word]) as Arg);
  }
  const isLast = ([flag]: Arg, index: number): boolean =>
    REPEATABLE.has(flag) || args.findLastIndex(([other]) => other === flag) === index;
  return { words: argv.slice(0, first), args: args.filter(isLast) };
}

/** Variables that belong to the shell or only pass between scripts, and are no setting of a process. */
const PLUMBING = new Set(["HOME", "PWD", "OLDPWD", "SHLVL", "PORT", "MODEL_PATH"]);

/** The variables that the script exported for a process, and the server settings that its launcher passed in. */
function processEnv(
  call: Call,
  { job, start, inputs }: Captured,
  portable: Portable,
): Pick<Process, "env" | "removed" | "preamble"> {
  const env: [string, string][] = [];
  const removed: Removal[] = [];
  const preamble: string[] = [];
  for (const [name, value] of Object.entries(call.env)) {
    if (PLUMBING.has(name) || value === IMAGE_PATH) continue;
    const isInherited = value === start.env[name] || Object.hasOwn(inputs, name);
    if (isInherited && !isServerSetting(name, value, job)) continue;
    if (name === "PATH") {
      if (value !== "/usr/bin:/bin") removed.push({ name, reason: "a folder of the benchmark's container" });
    } else if (value.includes(IMAGE_PATH)) {
      const parts = value.split(":").filter(Boolean);
      const words = parts.map((part) => (part === IMAGE_PATH ? `"$${name}"` : quoteWord(portable.text(part, call))));
      preamble.push(`export ${name}=${words.join(":")}`);
    } else env.push([name, portable.setting(name, value, call)]);
  }
  return { env: Object.fromEntries(env), removed, ...(preamble.length > 0 && { preamble }) };
}

function isServerSetting(name: string, value: string, { rules, otherEngines }: LaneJob): boolean {
  if (value.startsWith("/") || !rules.launcherSettings.some((pattern) => matchesWildcard(pattern, name))) return false;
  return !otherEngines.some((id) => name.startsWith(`${id.toUpperCase()}_`));
}
