import { join } from "node:path";
import { canonicalJson } from "../model/collections.ts";
import { DATA_FOLDER } from "../model/data-file-format.ts";
import type { SyncOutcome } from "../model/outcome.ts";
import type { Report } from "../model/report.ts";
import { sameData } from "../model/same-data.ts";
import type { Snapshot } from "../model/snapshot.ts";
import type { Workspace } from "../model/workspace.ts";
import { encodeDataFiles } from "../workspace/data-files.ts";
import { listIfPresent, readIfPresent } from "../workspace/output-files.ts";
import { snapshotFile } from "../workspace/snapshots.ts";
import type { Previous } from "./previous.ts";
import type { Synced } from "./sync.ts";

/** Files by absolute path. */
export interface FileChanges {
  write: Map<string, string>;
  remove: string[];
}

/** The data files, and the snapshot unless the last one says the same. */
export function dataChanges(workspace: Workspace, { output, snapshot }: Synced, previous: Previous): FileChanges {
  const files = [...encodeDataFiles(output)].map(([path, text]) => [join(workspace.outputDir, path), text] as const);
  const write = new Map(files);
  const remove = storedPages(workspace)
    .map((path) => join(workspace.outputDir, path))
    .filter((path) => !write.has(path));
  if (snapshot.pin !== previous.snapshot?.pin || !saysTheSame(snapshot, previous.snapshot)) {
    const { name, text } = snapshotFile(snapshot);
    write.set(join(workspace.snapshotsDir, name), text);
  }
  return { write, remove };
}

/** Whether the workspace already holds this data, but for a pin that has moved. */
export function isAlreadyEmitted(workspace: Workspace, synced: Synced, previous: Previous): boolean {
  const { snapshot, report } = previous;
  if (!snapshot || !report || !saysTheSame(synced.snapshot, snapshot)) return false;
  const files = encodeDataFiles({ ...synced.output, pin: snapshot.pin });
  if (storedPages(workspace).some((path) => !files.has(path))) return false;
  return [...files].every(([path, text]) => readIfPresent(join(workspace.outputDir, path)) === text);
}

function storedPages({ outputDir }: Workspace): string[] {
  const names = listIfPresent(join(outputDir, DATA_FOLDER)).filter((name) => name.endsWith(".json"));
  return names.map((name) => `${DATA_FOLDER}/${name}`);
}

function saysTheSame(snapshot: Snapshot, last: Snapshot | undefined): boolean {
  if (!last) return false;
  const { pin, sequence, parent, tool } = last;
  return sameData({ ...snapshot, pin, sequence, parent, tool }, last);
}

/** Compares the part of a report that follows from neither the snapshot nor the data. */
export function hasSameNews(outcome: SyncOutcome, report: Report | undefined): boolean {
  if (!report) return false;
  const isReported = (pr: number): boolean => report.overlays.some((each) => each.pr === pr && each.ended);
  if (outcome.overlays.some(({ pr, ended }) => ended && !isReported(pr))) return false;
  const findings = report.findings.filter(({ check }) => !check).map(({ new: _, ...finding }) => finding);
  return sameData(newsOf(outcome), newsOf({ ...report, findings }));
}

function newsOf({ skipped, unmeasuredPoints, findings, overlays }: Omit<SyncOutcome, "checks">): unknown {
  const remembered = overlays.filter(({ ended }) => !ended).map(({ pr, state, refusal }) => ({ pr, state, refusal }));
  return [skipped, unmeasuredPoints, findings, remembered].map((items) =>
    items.map((item) => canonicalJson(item)).sort(),
  );
}

/** A report covers every sync since its base, so it keeps the overlays that ended in an earlier one. */
export function withEarlierEndings(outcome: SyncOutcome, previous?: Report, base?: Report): SyncOutcome {
  const isNews = (pr: number): boolean =>
    !outcome.overlays.some((each) => each.pr === pr) && !base?.overlays.some((each) => each.pr === pr && each.ended);
  const earlier = previous?.overlays.filter(({ pr, ended }) => ended && isNews(pr)) ?? [];
  return { ...outcome, overlays: [...outcome.overlays, ...earlier] };
}
