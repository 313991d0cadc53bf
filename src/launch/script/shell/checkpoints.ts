import { posix } from "node:path";
import { UNKNOWN } from "./probes.ts";
import type { Call, Run } from "./run.ts";

/** What scripts look for to tell that a checkpoint is complete. */
const CHECKPOINT_FILES = [
  "config.json",
  "tokenizer.json",
  "tokenizer_config.json",
  "model.safetensors.index.json",
  "model.safetensors",
];
const VALUED_OPTIONS = /^--(local-dir|cache-dir|revision|repo-type|include|exclude|token|max-workers)$/;

/** Makes a folder look like a local copy of a checkpoint. */
export function stageCheckpoint(run: Run, path: string, id: string): void {
  const folder = posix.resolve("/", path);
  for (const name of CHECKPOINT_FILES) run.files.place(`${folder}/${name}`, UNKNOWN);
  if (!id.startsWith("/") && !run.trace.checkpoints.has(folder)) run.trace.checkpoints.set(folder, id);
}

/** `hf download`: gives the folder that it would have filled. */
export function downloadCheckpoint(run: Run, call: Call): string {
  const words = call.argv.slice(2).flatMap((word) => (word.startsWith("--") ? word.split(/=(.*)/s, 2) : word));
  const option = (name: string): string | undefined => words.find((_, index) => words[index - 1] === name);
  const id = words.find((word, index) => !word.startsWith("-") && !VALUED_OPTIONS.test(words[index - 1] ?? "")) ?? "";
  const folder = posix.resolve(call.cwd, option("--local-dir") ?? `/hub/models--${id.replaceAll("/", "--")}/snapshot`);
  if (option("--repo-type") === "dataset") return folder;
  stageCheckpoint(run, folder, id);
  const revision = option("--revision");
  if (revision) run.trace.revisions.set(id, revision);
  return folder;
}
