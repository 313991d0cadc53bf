import { posix } from "node:path";
import { type Command, decodeBytesToUtf8, type ExecResult, type ResolvedCommandContext } from "just-bash";
import { unique } from "../../../model/collections.ts";
import { messageOf } from "../../../model/errors.ts";
import { clientSettings } from "../../replay/settings.ts";
import { callOf, describe, printing, runOnHost } from "./host.ts";
import { EMULATED, SELF_CONTAINED } from "./prelude.ts";
import { COMPUTED, UNKNOWN } from "./probes.ts";
import { statementsOf } from "./program.ts";
import type { Shell } from "./run.ts";
import { isUnreliable } from "./tools.ts";

type Handler = (args: string[], context: ResolvedCommandContext) => ExecResult | Promise<ExecResult>;

/** Programs that every image has, so that looking for one is no question to the host. */
const CERTAIN = new Set([...EMULATED, "python", "python3", "pip", "bash", "hf"]);
const FILE_TOOLS = new Set(["chmod", "find", "ls", "readlink", "rm", "rmdir", "touch"]);
const EDITORS = new Set(["cp", "mv", "ln", "sed"]);

/** The commands that the rewritten text calls, and the ones that stand in for the host's. */
export function shellCommands(shell: Shell): { commands: Command[]; hostCommand(name: string): Command } {
  function define(name: string, handler: Handler): Command {
    return {
      name,
      async execute(args, context) {
        try {
          return await handler(args, context);
        } catch (error) {
          // The shell would turn it into a status, which a script may ignore.
          if (!shell.run.stopper.signal.aborted) shell.run.refuse(messageOf(error));
          throw error;
        }
      },
    };
  }

  const handlers = { ...probeHandlers(shell), ...fileHandlers(shell), ...controlHandlers(shell) };
  const guarded = EMULATED.filter((name) => !SELF_CONTAINED.includes(name));
  return {
    commands: [
      ...Object.entries(handlers).map(([name, handler]) => define(name, handler)),
      ...guarded.map((name) => define(name, (args, context) => emulate(shell, [name, ...args], context))),
    ],
    hostCommand: (name) => define(name, (args, context) => runOnHost(shell, callOf([name, ...args], context), context)),
  };
}

function probeHandlers({ run }: Shell): Record<string, Handler> {
  const { probes } = run;
  const answer = (site: string, literals: string[]): ExecResult =>
    printing(probes.answer(site, "output", [UNKNOWN, ...unique(["", ...literals])]));
  const askAsBefore = (): void => probes.ask(run.trace.asked.at(-1)?.question ?? COMPUTED);
  const passOn = (status: string, output: string): ExecResult => printing(output, Number(status));
  return {
    __tested([site = "", kind, status = "0"]) {
      if (status === "0") probes.dismissRoutineChecks(site);
      if (!probes.isOpen(site)) return passOn(status, "");
      // A loop that polls the host ends at once.
      const ending = kind === "while" ? "1" : "0";
      return passOn(probes.answer(site, "status", kind === "if" ? [status, status === "0" ? "1" : "0"] : [ending]), "");
    },
    __captured([site = "", status = "0", output = "", ...literals]) {
      // In `$(probe || echo 0)` the test has taken the question, but the output is still the host's.
      if (output === UNKNOWN && literals.length > 0 && !probes.isOpen(site)) askAsBefore();
      return probes.isOpen(site) ? answer(site, literals) : passOn(status, output);
    },
    /** Where the status is tested too, the site around this one has its own question. */
    __capturedAndTested([site = "", status = "0", output = "", ...literals]) {
      if (!probes.isOpen(site)) return passOn(status, output);
      const result = answer(site, literals);
      askAsBefore();
      return result;
    },
    /** The output ends in a dot, which kept its line breaks. */
    __streamed: ([site = "", , output = "", ...literals]) =>
      probes.isOpen(site) ? answer(site, literals) : { stdout: output.slice(0, -1), stderr: "", exitCode: 0 },
    __printed: ([site = "", status = "0", output = ""]) =>
      probes.isOpen(site) ? printing(UNKNOWN) : passOn(status, output),
    __which([, name = ""]) {
      if (!CERTAIN.has(name)) probes.ask(`whether ${name} is installed`);
      return printing(`/usr/bin/${name}`);
    },
  };
}

function fileHandlers({ run, load }: Shell): Record<string, Handler> {
  const isUpstream = (path: string): boolean => run.files.upstreamPath(path) !== undefined;
  return {
    async __load([file = ""], context) {
      const path = posix.resolve(context.cwd, file);
      const source = await run.files.textAt(path);
      if (source === undefined && isUpstream(path))
        run.refuse(`it sources ${run.files.upstreamPath(path)}, which does not exist`);
      if (source?.includes(UNKNOWN)) run.refuse(`it sources ${posix.basename(path)}, which the host wrote`);
      if (source === undefined) {
        run.probes.ask(`the file ${path}`);
        if (!path.startsWith("/etc/")) run.trace.calls.push(callOf(["source", path], context));
      }
      const program = load(source ?? "", path, true);
      // Refuses what the shell cannot parse, which `source` would only report.
      statementsOf(program, path);
      run.files.place(`/.shell${path}`, program.text);
      return printing(`/.shell${path}`);
    },
    __rewrite(words) {
      const source = words.join(" ");
      if (source.includes(UNKNOWN)) run.refuse("it evaluates text that comes from the host");
      return printing(load(source, "eval").text);
    },
    __folder([folder = ""], context) {
      const path = posix.resolve(context.cwd, folder);
      if (isUpstream(path)) return { stdout: "", stderr: `cd: ${folder}: No such file or directory\n`, exitCode: 1 };
      run.files.mkdirSync(path, { recursive: true });
      return printing("");
    },
  };
}

function controlHandlers(shell: Shell): Record<string, Handler> {
  const onHost: Handler = (argv, context) => runOnHost(shell, callOf(argv, context), context);
  const exactly: Handler = async (argv, context) => {
    if (isUnreliable(argv, "", "")) shell.run.refuse(cannotEvaluate(argv));
    return (await context.origCommand?.(argv.slice(1))) ?? printing("", 127);
  };
  return {
    __run: onHost,
    __client(_, context) {
      // just-bash wraps each entry that an iterator gives, which is far slower than a callback.
      const variables: [string, string][] = [];
      context.env.forEach((value, name) => void variables.push([name, value]));
      shell.run.trace.client = clientSettings(variables);
      return printing("");
    },
    basename: (args, context) => exactly(["basename", ...args], context),
    dirname: (args, context) => exactly(["dirname", ...args], context),
    printf(args, context) {
      // A format could cut the marker short, or turn it into another number.
      const cuts = /%[-\d]*(\.\d+s|[xXoc])/.test(args.join(" ")) && args.some((arg) => arg.includes(UNKNOWN));
      if (cuts) shell.run.refuse("it formats a value from the host");
      return exactly(["printf", ...args], context);
    },
    __refuse([reason = ""]) {
      shell.run.refuse(reason);
      return printing("", 1);
    },
  };
}

function cannotEvaluate(argv: string[]): string {
  return `it runs ${describe({ argv, stdin: "" })}, which the sandboxed shell cannot evaluate as the real program would`;
}

/**
 * Runs one of just-bash's commands. Its result is unknown if its input is, if just-bash may get it wrong, or if it fails
 * for want of a host's file or of an option.
 */
async function emulate({ run }: Shell, argv: string[], context: ResolvedCommandContext): Promise<ExecResult> {
  const [name = "", ...args] = argv;
  const before = run.probes.count;
  const edits = EDITORS.has(name) && (name !== "sed" || args.some((arg) => /^(-[a-zE]*i|--in-place)/.test(arg)));
  run.files.reads.length = 0;
  const result = (await context.origCommand?.(args)) ?? printing("", 127);
  if (result.exitCode === 0 || !result.stderr) {
    const input = decodeBytesToUtf8(context.stdin) + Buffer.concat(run.files.reads).toString();
    const isKnown = FILE_TOOLS.has(name) || edits || !`${input} ${args.join(" ")}`.includes(UNKNOWN);
    const isReliable = !isUnreliable(argv, input, result.stdout);
    if (edits && !isReliable) run.refuse(cannotEvaluate(argv));
    if (isKnown && isReliable) return result;
    run.probes.askAgain(describe({ argv, stdin: "" }));
    return name === "cat" ? result : printing(UNKNOWN, result.exitCode);
  }
  const isNamed = (arg: string): boolean =>
    result.stderr.includes(`${arg}: No such file`) && run.trace.calls.some((call) => call.argv.includes(arg));
  // A missing file of the repository stays missing, unless a program may have written it.
  if (run.probes.count === before && result.stderr.includes("No such file") && !args.some(isNamed)) return result;
  run.probes.ask(describe({ argv, stdin: "" }));
  if (edits) run.trace.calls.push(callOf(argv, context));
  return printing(UNKNOWN);
}
