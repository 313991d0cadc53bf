import { unique } from "../model/collections.ts";
import { lanesByKey } from "../model/lanes.ts";
import type { Lane, Origin, Output, Status } from "../model/page.ts";
import type { Report } from "../model/report.ts";
import { sameData } from "../model/same-data.ts";
import type { LaneRecord, Snapshot } from "../model/snapshot.ts";
import type { Workspace } from "../model/workspace.ts";
import { type DamagedError, unlessDamaged } from "../workspace/format/json-file.ts";
import { outputFiles } from "../workspace/output-files.ts";
import { readReport, storedOutputIn } from "../workspace/read-output.ts";
import { latestSnapshot } from "../workspace/snapshots.ts";

/** What the last sync left. Everything is empty in a new workspace. */
export interface Previous {
  snapshot?: Snapshot;
  output?: Output;
  /** The text of each of its pages that nobody has edited, by id. */
  texts?: Map<string, string>;
  /** Only for showing it again, and for telling old findings from new ones. No lane depends on it. */
  report?: Report;
  records: LaneRecord[];
  /** The lanes on its pages, each with its data in `kept` where that could be read. */
  shown: Map<string, LaneRecord>;
  warnings: string[];
}

export function isOnPage({ use }: LaneRecord): boolean {
  return use === "shown" || use === "frozen";
}

/** Main's own version of a lane, whether it is shown or an overlay covers it. */
export function isOfMain({ use, overlay }: LaneRecord): boolean {
  return use !== "donor" && overlay === undefined;
}

/** `edited` are the pages that no longer match their hash. Their lanes are rebuilt, so that no edit passes as measured. */
export function previousOf(snapshot?: Snapshot, output?: Output, edited: string[] = []): Previous {
  const records = snapshot?.lanes ?? [];
  const lanes = lanesByKey(output && { ...output, pages: output.pages.filter(({ id }) => !edited.includes(id)) });
  const dataOf = (record: LaneRecord): Lane | undefined => {
    const lane = lanes.get(record.key);
    return lane && isDataOf(record, lane) ? lane : record.kept;
  };
  const shown = new Map(records.filter(isOnPage).map((record) => [record.key, { ...record, kept: dataOf(record) }]));
  return { snapshot, output, records, shown, warnings: [] };
}

/** After a merge or a partial revert, the output can be intact and yet that of another sync than the snapshot. */
function isDataOf(record: LaneRecord, lane: Lane): boolean {
  const claims = (concs: number[], status: Status, { commit, run }: Origin): string[] =>
    concs.map((conc) => `${conc} ${status} ${commit} ${run}`);
  const recorded = record.points.flatMap(({ concs, status, origin }) => claims(concs, status, origin));
  const written = lane.points.flatMap(({ concs, status, provenance }) => claims(concs, status, provenance));
  return sameData(unique(recorded).sort(), unique(written).sort());
}

/** A damaged output only gives a warning, since the snapshot can rebuild it. */
export function readPrevious(workspace: Workspace): Previous {
  const snapshot = latestSnapshot(workspace);
  const warnings: string[] = [];
  const warn = ({ problem }: DamagedError): unknown => warnings.push(`${problem}. This sync does without it.`);
  const read = (): ReturnType<typeof storedOutputIn> => storedOutputIn(outputFiles(workspace));
  const { output, edited = [], texts } = (snapshot ? unlessDamaged(read, warn) : read()) ?? {};
  warnings.push(...edited.map((id) => `The data file of ${id} was edited. This sync does not keep the edits.`));
  const report = unlessDamaged(() => readReport(workspace), warn);
  if (output && !snapshot) {
    warnings.push(`${workspace.snapshotsDir} has no snapshot, so earlier overlays and frozen pages are forgotten.`);
  }
  return { ...previousOf(snapshot && completed(snapshot, report), output, edited), texts, report, warnings };
}

/** Release 0.1.0 stored these fields only in the report. */
function completed(snapshot: Snapshot, report: Report | undefined): Snapshot {
  if (!report) return snapshot;
  const { skipped, unmeasuredPoints, overlays: overlayOutcomes } = report;
  const findings = report.findings.filter(({ check }) => !check).map(({ new: _, ...finding }) => finding);
  return { skipped, unmeasuredPoints, findings, overlayOutcomes, ...snapshot };
}
