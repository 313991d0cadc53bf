import { posix } from "node:path";
import { Bash, type Command, type CommandName, type ExecResult, type StatementNode } from "just-bash";
import { LaneError } from "../../../model/errors.ts";
import { quoteLiteral } from "../../../model/shell-quote.ts";
import { withBranchSignals } from "./branches.ts";
import { needsOwnGuards } from "./lockdown.ts";
import { BUILTINS, EMULATED, preludeFor } from "./prelude.ts";
import { prepareFile, statementsOf } from "./program.ts";
import type { Run, Shell, ShellProcess } from "./run.ts";
import { shellCommands } from "./shell-commands.ts";
import { ROUNDED } from "./unsound.ts";

const MAX_SHELLS = 32;
/** Starting a shell takes about as long as this many commands. */
const STEPS_PER_SHELL = 100;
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
const LIMIT_MESSAGE = /([^:\n]*(?:limit|too many|maximum|exceed)[^,\n]*)[^\n]*\n?$/i;
const SHELL_FAULT =
  /^bash: .*(?:syntax error|division by 0|bad substitution|not supported|command not found|security).*/m;

/** Runs the statements that `build` gives in a new shell. */
export async function runShell(
  run: Run,
  { path, args, env, cwd, background }: ShellProcess,
  build: (shell: Shell) => StatementNode[],
): Promise<ExecResult> {
  if (++run.trace.shells > MAX_SHELLS) throw new LaneError(`it starts more than ${MAX_SHELLS} shells`);
  run.setup.budget.spend({ steps: STEPS_PER_SHELL });
  const harness = run.setup.phase === "script" ? run.setup.job.rules.harness : {};
  const leaveShell = run.files.enterShell();
  const bash = new Bash({
    fs: run.files,
    cwd,
    env: { ...env, PWD: cwd },
    commands: EMULATED as CommandName[],
    executionLimitProfile: "hardened",
    executionLimits: LIMITS,
    // Reports each command, builtin and expansion.
    coverage: { hit: () => run.spend(1) },
    defenseInDepth: needsOwnGuards(),
  });
  const pending = [statementsOf(preludeFor(harness), path), build(shellOf(run, bash, Object.keys(harness)))];
  // Hands the shell statements that were parsed once. Later text, such as that of `find -exec`, gets none.
  bash.registerTransformPlugin({
    name: "parsed-once",
    transform: ({ ast }) => ({ ast: { ...ast, statements: [...ast.statements, ...pending.splice(0).flat()] } }),
  });
  const opening = `set -- ${args.map(quoteLiteral).join(" ")}; __background=${background ? 1 : ""}`;
  const options = { env: { 0: path }, rawScript: true, signal: run.stopper.signal };
  const { stdout, stderr, exitCode } = await bash.exec(opening, options).finally(leaveShell);

  // just-bash goes on after some errors of its own, which a faithful run never has.
  run.fault ??= SHELL_FAULT.exec(stderr)?.[0];
  if (stderr.includes("exponent less than 0")) run.refuse(ROUNDED);
  const limit = exitCode === LIMIT_EXCEEDED ? LIMIT_MESSAGE.exec(stderr.slice(-400))?.[1] : undefined;
  if (limit) run.refuse(`${posix.basename(path)} exceeds a limit of the sandbox: ${limit.trim()}`);
  return { stdout, stderr, exitCode };
}

function shellOf(run: Run, bash: Bash, harness: string[]): Shell {
  const known = new Set([...BUILTINS, ...EMULATED]);
  function define(command: Command): void {
    known.add(command.name);
    bash.registerCommand(command);
  }
  const isLauncher = (path: string): boolean =>
    run.setup.job.runners.some(({ launcher }) => launcher === run.files.upstreamPath(path));
  const shell: Shell = {
    run,
    functions: new Set(),
    load(source, path, sourced = false) {
      const { words, pruned } = run.trace;
      const branched = run.setup.mentioned && isLauncher(path) ? withBranchSignals(source, path) : undefined;
      const callers = sourced ? [words, run.setup.needed] : undefined;
      const program = prepareFile(branched?.text ?? source, path, harness, callers);
      for (const [name, ofBranch] of branched?.branches ?? []) run.branches.set(name, ofBranch);
      run.mention((branched ?? program).words);
      for (const name of pruned) if (program.words.has(name)) run.need(name);
      for (const name of program.pruned) pruned.add(name);
      for (const name of program.functions) shell.functions.add(name);
      for (const word of program.words) words.add(word);
      for (const name of program.commands) if (!known.has(name)) define(hostCommand(name));
      return program;
    },
    spawn: (source, process) =>
      runShell(run, process, (child) => statementsOf(child.load(source, process.path), process.path)),
  };
  const { commands, hostCommand } = shellCommands(shell);
  commands.forEach(define);
  return shell;
}
