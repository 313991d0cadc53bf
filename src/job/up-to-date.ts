import { join } from "node:path";
import type { Upstream } from "../lanes/upstream.ts";
import { DATA_FOLDER } from "../model/data-file-format.ts";
import type { Pipeline } from "../model/pipeline/index.ts";
import type { SyncChoices, SyncResult } from "../model/sync.ts";
import type { Workspace } from "../model/workspace.ts";
import { digestOf } from "../sources/digest.ts";
import { buildCache } from "../sources/disk-cache.ts";
import type { Synced } from "../sync/sync.ts";
import { listIfPresent, readIfPresent } from "../workspace/output-files.ts";
import { readReport } from "../workspace/read-output.ts";

/**
 * A git-only sync follows from git, the rules, its options and the workspace alone, and repeating it changes nothing.
 * So, like a build system, it notes what it left, and the same question gets its answer without the work.
 */
interface Stamp {
  inputs: string;
  overlays: number[];
  needsAttention: boolean;
}

interface Question {
  workspace: Workspace;
  upstream: Upstream;
  pipeline: Pipeline;
  choices: SyncChoices;
}

export async function resultIfUpToDate(question: Question): Promise<SyncResult | undefined> {
  const stamp = buildCache<Stamp>("stamp").get(question.workspace.outputDir);
  if (!stamp || stamp.inputs !== (await inputsOf(question, stamp.overlays))) return undefined;
  const report = readReport(question.workspace);
  return report && { report, written: [], needsAttention: stamp.needsAttention, warnings: [] };
}

export async function stampAsUpToDate(question: Question, { snapshot }: Synced, result: SyncResult): Promise<void> {
  // Another try may read a lane that timed out or is held, and naming a lane or overlay that has gone is an error.
  const mayDiffer =
    question.upstream.reader.hadTransientFailure() ||
    snapshot.lanes.some(({ held, kept }) => held || kept) ||
    result.report.overlays.some(({ unread }) => unread) ||
    question.choices.lanes?.some((lane) => !snapshot.lanes.some(({ key }) => key === lane)) ||
    question.choices.dropOverlays?.length;
  if (mayDiffer) return;
  const overlays = snapshot.overlays.map(({ pr }) => pr);
  const stamp = { inputs: await inputsOf(question, overlays), overlays, needsAttention: result.needsAttention };
  buildCache<Stamp>("stamp").set(question.workspace.outputDir, stamp);
}

async function inputsOf({ workspace, upstream, pipeline, choices }: Question, overlays: number[]): Promise<string> {
  const { repository, pin } = upstream;
  const [heads, ...hasPinned] = await Promise.all([
    repository.pullHeads(overlays),
    ...Object.values(pipeline.upstream.pinnedLanes).map(({ commit }) => repository.hasCommit(commit)),
  ]);
  const options = [choices.overlays, choices.dropOverlays, choices.lanes].map((list) => list ?? []);
  return digestOf([pin, [...heads], hasPinned, pipeline, options, filesOf(workspace)]);
}

function filesOf({ outputDir, snapshotsDir }: Workspace): string[][] {
  const inFolder = (folder: string): string[] =>
    listIfPresent(folder)
      .filter((name) => /\.(json|md|html)$/.test(name))
      .sort()
      .map((name) => join(folder, name));
  const folders = [outputDir, join(outputDir, DATA_FOLDER), join(outputDir, DATA_FOLDER, "schemas")];
  const paths = [...folders.flatMap(inFolder), ...inFolder(snapshotsDir).slice(-1)];
  return paths.map((path) => [path, digestOf(readIfPresent(path) ?? "")]);
}
