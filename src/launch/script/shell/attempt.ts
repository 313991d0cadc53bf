import { posix } from "node:path";
import { stageCheckpoint } from "./checkpoints.ts";
import { runShell } from "./interpreter.ts";
import type { Answers } from "./probes.ts";
import { Run, type RunSetup, type Start } from "./run.ts";

/** Stands for the value that the image gives a search path, which a script may extend. */
export const IMAGE_PATH = "/.image-path";

const CONTAINER_ENV = { HOME: "/root", PATH: "/usr/bin:/bin", LD_LIBRARY_PATH: IMAGE_PATH, PYTHONPATH: IMAGE_PATH };

/** Runs a script from a clean state each time, with the given answers from the host. */
export function attemptsAt(
  setup: Omit<RunSetup, "prune">,
  start: Start,
  source: string,
): (answers: Answers) => Promise<Run> {
  let prune = true;
  return async function attempt(answers) {
    const run = new Run({ ...setup, prune }, start.root, answers);
    const path = posix.join(start.root, start.script);
    const env = { ...CONTAINER_ENV, ...start.env };
    for (const folder of [start.env.MODEL_PATH, start.env.MODEL]) {
      if (folder?.startsWith("/")) stageCheckpoint(run, folder, setup.job.checkpoint);
    }
    run.files.mkdirSync(posix.dirname(path), { recursive: true });
    const { exitCode, stdout, stderr } = await runShell(run, { source, path, args: [], env, cwd: start.root });
    if (run.needsWholeFiles && prune) {
      prune = false;
      return attempt(answers);
    }
    const goal = setup.phase === "script" ? "the benchmark" : "a container with a script";
    if (!run.reached)
      run.failure ??= `it ends with status ${exitCode} before it starts ${goal}${lastWords(stdout, stderr)}`;
    return run;
  };
}

function lastWords(stdout: string, stderr: string): string {
  const [said, errors] = [stdout, stderr].map((text) => text.slice(-2000).trim().split("\n").slice(-4));
  const isComplaint = (line: string): boolean => /error|unsupported|unknown|expected/i.test(line);
  const complaint = [...(errors ?? []), ...(said ?? [])].findIndex(isComplaint);
  const lines = [...(errors ?? []), ...(said ?? [])];
  const line = lines[complaint]?.endsWith(":")
    ? lines.slice(complaint).join(" ")
    : (lines[complaint] ?? errors?.at(-1));
  return line ? `: ${line.replace(/\s+/g, " ").slice(0, 240)}` : "";
}
