import { posix } from "node:path";
import {
  Bash,
  type BashExecResult,
  type Command,
  type CommandName,
  DefenseInDepthBox,
  type ExecResult,
  parse,
  type ScriptNode,
} from "just-bash";
import { LaneError } from "../../../model/errors.ts";
import { quoteLiteral } from "../../../model/shell-quote.ts";
import type { Env } from "../job.ts";
import { BUILTINS, EMULATED, preludeFor } from "./prelude.ts";
import { type Program, programOf } from "./program.ts";
import type { Run } from "./run.ts";
import { shellCommands } from "./shell-commands.ts";

/** One bash process: the script of a run, or a script that it starts. */
export interface Shell {
  run: Run;
  /** Prepares a file for this shell, and lets it find the commands that the file names. */
  load(source: string, path: string, sourced?: boolean): Program;
  /** Runs another bash process, with the same files. */
  spawn(process: ShellProcess): Promise<ExecResult>;
}

export interface ShellProcess {
  source: string;
  path: string;
  args: string[];
  env: Env;
  cwd: string;
  background?: boolean;
}

const MAX_SHELLS = 32;
const LIMITS = {
  maxSourceBytes: 1024 * 1024,
  maxStringLength: 2 * 1024 * 1024,
  maxOutputSize: 8 * 1024 * 1024,
  maxLiveBytes: 32 * 1024 * 1024,
  maxArrayElements: 20_000,
  maxCommandCount: 20_000,
  maxLoopIterations: 5_000,
  // The thread's watchdog keeps the time, since it knows when the shell only waits for a file.
  maxExecutionTimeMs: 3_600_000,
};
const LIMIT_EXCEEDED = 126;
const SHELL_FAULT =
  /^bash: .*(?:syntax error|division by 0|bad substitution|not supported|command not found|security).*/m;

const parsed = new WeakMap<object, ScriptNode>();

/** Keeps just-bash's guards on JavaScript globals installed, where each run would otherwise install them anew. */
export function keepDefensesUp(): void {
  DefenseInDepthBox.getInstance(true).activate();
}

export async function runShell(
  run: Run,
  { source, path, args, env, cwd, background }: ShellProcess,
): Promise<ExecResult> {
  if (++run.shells > MAX_SHELLS) throw new LaneError(`${path} starts more than ${MAX_SHELLS} shells`);
  const harness = run.setup.phase === "script" ? run.rules.harness : {};
  const bash = new Bash({
    fs: run.files,
    cwd,
    env: { ...env, PWD: cwd },
    commands: EMULATED as CommandName[],
    executionLimitProfile: "hardened",
    executionLimits: LIMITS,
  });
  const shell: Shell = { run, load, spawn: (process) => runShell(run, process) };
  const { commands, hostCommand } = shellCommands(shell);
  const known = new Set([...BUILTINS, ...EMULATED]);

  function register(command: Command): void {
    known.add(command.name);
    bash.registerCommand(command);
  }

  function load(text: string, file: string, sourced = false): Program {
    const program = programOf(text, file, Object.keys(harness), sourced && run.setup.prune ? run.words : undefined);
    for (const name of run.pruned) run.needsWholeFiles ||= program.words.has(name);
    for (const name of program.pruned) run.pruned.add(name);
    for (const word of program.words) run.words.add(word);
    for (const name of program.commands) if (!known.has(name)) register(hostCommand(name));
    return program;
  }

  commands.forEach(register);
  const program = load(source, path);
  const body = [preludeFor(harness), program].flatMap((each) => syntaxOf(each, path).statements);
  let isFirst = true;
  bash.registerTransformPlugin({
    name: "parsed-once",
    transform({ ast }) {
      // Commands such as `find -exec` come through here too.
      const statements = isFirst ? [...ast.statements, ...body] : ast.statements;
      isFirst = false;
      return { ast: { ...ast, statements } };
    },
  });
  const opening = `set -- ${args.map(quoteLiteral).join(" ")}; __background=${background ? 1 : ""}`;
  const result = await bash.exec(opening, { env: { 0: path }, rawScript: true, signal: run.stopper.signal });
  inspect(run, result, path);
  return { stdout: result.stdout, stderr: result.stderr, exitCode: result.exitCode };
}

function syntaxOf(program: { text: string }, path: string): ScriptNode {
  try {
    const script = parsed.get(program) ?? parse(program.text);
    parsed.set(program, script);
    return script;
  } catch {
    throw new LaneError(`${posix.basename(path)} uses syntax that the sandboxed shell cannot parse`);
  }
}

/** just-bash goes on after some errors of its own, which a faithful run never has. */
function inspect(run: Run, { exitCode, stderr }: BashExecResult, path: string): void {
  const fault = SHELL_FAULT.exec(stderr)?.[0];
  if (fault) run.failure ??= fault;
  const limit =
    exitCode === LIMIT_EXCEEDED &&
    /([^:\n]*(?:limit|too many|maximum|exceed)[^,\n]*)[^\n]*\n?$/i.exec(stderr.slice(-400));
  if (limit) run.refuse(`${posix.basename(path)} exceeds a limit of the sandbox: ${limit[1]?.trim()}`);
}
