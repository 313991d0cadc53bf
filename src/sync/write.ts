import { join, relative } from "node:path";
import { canonicalJson, uniqueBy } from "../model/collections.ts";
import { DATA_FOLDER, REPORT_PATH } from "../model/data-file-format.ts";
import { lanesByKey } from "../model/lanes.ts";
import type { Departure, SyncOutcome } from "../model/outcome.ts";
import type { Output } from "../model/page.ts";
import type { Report } from "../model/report.ts";
import { sameData } from "../model/same-data.ts";
import type { Snapshot } from "../model/snapshot.ts";
import type { SyncResult } from "../model/sync.ts";
import type { Workspace } from "../model/workspace.ts";
import { buildReport } from "../report/build-report.ts";
import { reportMarkdown } from "../report/markdown.ts";
import { reportHtml } from "../targets/site/report-html.ts";
import { type Base, defaultBase } from "../workspace/base.ts";
import { encodeDataFiles } from "../workspace/data-files.ts";
import { listIfPresent, readIfPresent } from "../workspace/output-files.ts";
import { snapshotFile } from "../workspace/snapshots.ts";
import { commitFiles } from "../workspace/transaction.ts";
import type { Synced } from "./build.ts";
import type { Previous } from "./previous.ts";

const MARKDOWN_PATH = "report.md";
const HTML_PATH = "report.html";

/** What a sync writes and removes, by absolute path, and the report among it. */
interface SyncFiles {
  report: Report;
  write: Map<string, string>;
  remove: string[];
  warnings: string[];
}

interface EmitOptions {
  /** Without one, the report compares with the default base. */
  base?: Base;
  dryRun?: boolean;
  /** A moved pin alone counts as a change. */
  restoresPin?: boolean;
}

/** Writes the data files, the snapshot and the report, or nothing where nothing changed. Call it with the lock held. */
export function emit(workspace: Workspace, synced: Synced, previous: Previous, options: EmitOptions): SyncResult {
  const { base, dryRun, restoresPin } = options;
  const { snapshot: last, report, warnings } = previous;
  const mayKeepPin = last !== undefined && !(restoresPin && last.pin !== synced.snapshot.pin);
  const isUnchanged = mayKeepPin && isAlreadyWritten(workspace, synced, last, previous);
  const current = isUnchanged ? atPin(synced, last.pin) : synced;
  const files =
    isUnchanged && report && !base && !dryRun
      ? // The last report stands. Only its forms that were deleted or damaged are written again.
        { report, write: readableForms(workspace, report, current.output), remove: [], warnings }
      : filesFor(workspace, current, previous, base ?? defaultBase(workspace, previous));
  return writeFiles(workspace, files, synced, options);
}

export function writeFiles(
  workspace: Workspace,
  files: SyncFiles,
  synced: Synced,
  { dryRun }: { dryRun?: boolean },
): SyncResult {
  const written = dryRun ? [] : commitFiles(workspace, files).map((path) => relative(workspace.root, path));
  return { report: files.report, written, needsAttention: synced.needsAttention, warnings: files.warnings };
}

/** The data files, the report, and the snapshot unless the last one says the same. */
export function filesFor(workspace: Workspace, synced: Synced, previous: Previous, base: Base): SyncFiles {
  const { output, outcome } = synced;
  const { overlays, departures } = sinceBase(base, synced, previous.snapshot);
  const report = buildReport({
    base,
    output,
    outcome: { ...outcome, overlays, departures, example: workspace.example },
  });
  const data = dataFiles(workspace, output, previous);
  const write = new Map([...data, ...reportFiles(workspace, report, output)]);
  if (synced.snapshot.pin !== previous.snapshot?.pin || !saysTheSame(synced.snapshot, previous.snapshot)) {
    const { name, text } = snapshotFile({ ...synced.snapshot, overlayOutcomes: overlays, departures });
    write.set(join(workspace.snapshotsDir, name), text);
  }
  const remove = storedPages(workspace).filter((path) => !data.has(path));
  return { report, write, remove, warnings: previous.warnings };
}

/** Whether the workspace already holds this sync, but for a pin that has moved. */
function isAlreadyWritten(workspace: Workspace, synced: Synced, last: Snapshot, previous: Previous): boolean {
  if (!saysTheSame(synced.snapshot, last)) return false;
  const files = dataFiles(workspace, atPin(synced, last.pin).output, previous);
  return (
    storedPages(workspace).every((path) => files.has(path)) &&
    [...files].every(([path, text]) => readIfPresent(path) === text)
  );
}

function atPin(synced: Synced, pin: string): Synced {
  return { ...synced, output: { ...synced.output, pin }, snapshot: { ...synced.snapshot, pin } };
}

function saysTheSame(snapshot: Snapshot, last: Snapshot): boolean {
  const isKnown = (pr: number): boolean => last.overlayOutcomes?.some((each) => each.pr === pr && each.ended) === true;
  if (snapshot.overlayOutcomes?.some(({ pr, ended }) => ended && !isKnown(pr))) return false;
  if (snapshot.dropped?.some((pr) => !last.dropped?.includes(pr))) return false;
  return sameData(substanceOf(snapshot), substanceOf(last));
}

/** A snapshot without its pin, numbers and tool version. Its lists count in any order, and an overlay's title may change freely. */
function substanceOf({ pin, sequence, parent, tool, ...snapshot }: Snapshot): unknown {
  const { skipped, unmeasuredPoints, findings, overlayOutcomes, departures: _, dropped: __, ...rest } = snapshot;
  const states = overlayOutcomes
    ?.filter(({ ended }) => !ended)
    .map(({ pr, state, refusal }) => ({ pr, state, refusal }));
  return [rest, [skipped, unmeasuredPoints, findings, states].map((list) => list?.map(canonicalJson).sort())];
}

/** A report covers every sync since its base, so it keeps the overlays that ended and the lanes that left in those. */
function sinceBase(
  { report, output: before }: Base,
  { output, outcome: { overlays, departures } }: Synced,
  last: Snapshot | undefined,
): Pick<SyncOutcome, "overlays" | "departures"> {
  const told = [...overlays, ...(report?.overlays.filter(({ ended }) => ended) ?? [])].map(({ pr }) => pr);
  const ended = last?.overlayOutcomes?.filter(({ pr, ended }) => ended && !told.includes(pr)) ?? [];
  const [atBase, now] = [lanesByKey(before), lanesByKey(output)];
  const isIn = (lanes: typeof now, { lane, run }: Departure): boolean =>
    lanes.get(lane)?.points.some(({ provenance }) => run === null || provenance.run === run) ?? false;
  const earlier = (last?.departures ?? []).filter((departure) => isIn(atBase, departure) && !isIn(now, departure));
  return {
    overlays: [...overlays, ...ended],
    departures: uniqueBy([...departures, ...earlier], ({ lane, run }) => `${lane} ${run}`),
  };
}

function dataFiles({ outputDir }: Workspace, output: Output, previous: Previous): Map<string, string> {
  return new Map([...encodeDataFiles(output, previous)].map(([path, text]) => [join(outputDir, path), text]));
}

function storedPages({ outputDir }: Workspace): string[] {
  const folder = join(outputDir, DATA_FOLDER);
  return listIfPresent(folder)
    .filter((name) => name.endsWith(".json"))
    .map((name) => join(folder, name));
}

/** The report in each of its forms, by absolute path. */
export function reportFiles(workspace: Workspace, report: Report, output: Output): Map<string, string> {
  const json = `${JSON.stringify(report, null, 1)}\n`;
  return new Map([[join(workspace.outputDir, REPORT_PATH), json], ...readableForms(workspace, report, output)]);
}

function readableForms({ outputDir }: Workspace, report: Report, output: Output): Map<string, string> {
  return new Map([
    [join(outputDir, MARKDOWN_PATH), reportMarkdown(report)],
    [join(outputDir, HTML_PATH), reportHtml(report, output)],
  ]);
}
