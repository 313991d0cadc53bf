import { posix } from "node:path";
import type { ExecResult, StatementNode } from "just-bash";
import { LaneError } from "../../../model/errors.ts";
import { stageCheckpoint } from "./host.ts";
import { runShell } from "./interpreter.ts";
import type { Answers } from "./probes.ts";
import { statementsOf } from "./program.ts";
import { Run, type RunOutcome, type RunSetup, type Shell, type Start } from "./run.ts";

/** Stands for the value that the image gives a search path, which a script may extend. */
export const IMAGE_PATH = "/.image-path";

const CONTAINER_ENV = { HOME: "/root", PATH: "/usr/bin:/bin", LD_LIBRARY_PATH: IMAGE_PATH, PYTHONPATH: IMAGE_PATH };

export type Attempt = (answers: Answers) => Promise<RunOutcome>;

/** Runs a script from a clean state each time, with the given answers from the host. */
export function attemptsAt(setup: RunSetup, start: Start, source: string): Attempt {
  return async function attempt(answers) {
    const run = new Run(setup, start.root, answers);
    const result = await startShell(run, start, (shell, path) => statementsOf(shell.load(source, path), path));
    if (run.isIncomplete) return attempt(answers);
    if (run.refusal) throw new LaneError(run.refusal);
    return run.reached && !run.fault ? run.reached : failedOutcome(run, result);
  };
}

/** Starts the first shell of a run, in a container that holds the checkpoint which the launcher has staged. */
export function startShell(
  run: Run,
  { root, script, env }: Start,
  build: (shell: Shell, path: string) => StatementNode[],
): Promise<ExecResult> {
  const path = posix.join(root, script);
  for (const folder of [env.MODEL_PATH, env.MODEL]) {
    if (folder?.startsWith("/")) stageCheckpoint(run, folder, run.setup.job.checkpoint);
  }
  run.files.mkdirSync(posix.dirname(path), { recursive: true });
  return runShell(run, { path, args: [], env: { ...CONTAINER_ENV, ...env }, cwd: root }, (shell) => build(shell, path));
}

export function failedOutcome(run: Run, result: ExecResult): RunOutcome {
  const goal = run.setup.phase === "script" ? "the benchmark" : "a container with a script";
  const failure = run.fault ?? `it ends with status ${result.exitCode} before it starts ${goal}${errorOutput(result)}`;
  return { ...run.trace, failure };
}

/** The script's own explanation, if it gave one. */
function errorOutput({ stdout, stderr }: ExecResult): string {
  const linesOf = (text: string): string[] => text.slice(-2000).trim().split("\n").slice(-4);
  const lines = [...linesOf(stderr), ...linesOf(stdout)];
  const at = lines.findIndex((line) => /error|unsupported|unknown|expected/i.test(line));
  const line = lines[at]?.endsWith(":") ? lines.slice(at).join(" ") : (lines[at] ?? linesOf(stderr).at(-1));
  return line ? `: ${line.replace(/\s+/g, " ").slice(0, 240)}` : "";
}
