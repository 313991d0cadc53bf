import { disclosedLane } from "../checks/figures.ts";
import { offlineChecks } from "../checks/index.ts";
import { rulesUsedIn, summarizeSanitizing } from "../lanes/sanitize/summary.ts";
import { withClientNotes } from "../launch/client-notes.ts";
import { canonicalJson, compareText, groupBy, lookUp, uniqueBy } from "../model/collections.ts";
import { hardwareOf, heldLanes, keepLanes } from "../model/lanes.ts";
import type { SyncOutcome } from "../model/outcome.ts";
import type { ImageVerdict, Lane, Output, Page } from "../model/page.ts";
import type { Pipeline } from "../model/pipeline/index.ts";
import { repoUrlOf } from "../model/pipeline/upstream.ts";
import { sameData } from "../model/same-data.ts";
import { type LaneRecord, SNAPSHOT_FORMAT, type Snapshot } from "../model/snapshot.ts";
import { digestOf } from "../sources/digest.ts";
import type { Decisions } from "./decide.ts";
import { derive } from "./derive.ts";
import type { RecordedLane } from "./gather.ts";
import { isOnPage } from "./previous.ts";

/** The result of a sync, before anything is written. */
export interface Synced {
  output: Output;
  snapshot: Snapshot;
  /** For the report, so only about the lanes in its scope. */
  outcome: SyncOutcome;
  needsAttention: boolean;
}

const FROZEN = "main has deleted its last key";

/** Derives the variants, lays out the pages and runs the checks that need no service. */
export function build(decisions: Decisions, images: ImageVerdict[], pipeline: Pipeline, toolVersion: string): Synced {
  const { lanes: undisclosed, scope, remarks, ...decided } = decisions;
  const lanes = undisclosed.map((lane) => withDisclosures(lane, pipeline));
  const { pin, parent, gitOnly, missingDonors } = decided;
  const onPages = lanes.filter(({ record }) => isOnPage(record));
  const used = (use: LaneRecord["use"]): Lane[] => lanes.filter(({ record }) => record.use === use).map(submittedLane);
  const donors = { donors: used("donor"), lastResort: used("last-resort"), missingDonors };
  const noted = (lane: Lane): Lane => withClientNotes(lane, Object.values(pipeline.tiers.parsers));
  const derived = new Map(
    derive({ lanes: onPages.map(submittedLane), ...donors, images, pipeline }).map((lane) => [lane.key, noted(lane)]),
  );
  const shown = onPages.map((each) => ({
    record: each.record,
    lane: each.record.kept ?? derived.get(each.record.key) ?? submittedLane(each),
  }));
  const output = outputOf(shown, pin, images, pipeline);

  const reported = onPages.filter(({ record }) => scope.isReported(record.key));
  const sanitizing = summarizeSanitizing(reported.flatMap(({ version }) => version ?? []));
  const findings = uniqueBy([...decided.findings, ...sanitizing.findings], canonicalJson);
  const rulesUsed = scope.isWhole ? rulesUsedIn(lanes.flatMap(({ version }) => version ?? [])) : undefined;
  const checks = offlineChecks({ output: keepLanes(output, ({ key }) => scope.isReported(key)), pipeline, rulesUsed });
  const versions = { format: SNAPSHOT_FORMAT, tool: toolVersion, rules: digestOf(pipeline) } as const;
  const records = lanes.map((lane) => storedRecord(lane, derived.get(lane.record.key), noted));
  const inReport = <Item extends { lane: string }>(items: Item[]): Item[] =>
    items.filter(({ lane }) => !lane || scope.isReported(lane));
  const outcome = {
    gitOnly,
    checks,
    remarks,
    newSettings: sanitizing.newSettings,
    departures: decided.departures,
    regressionPercent: pipeline.report.regressionPercent,
    overlays: decided.overlayOutcomes,
    skipped: inReport(decided.skipped),
    held: inReport(heldLanes(output)),
    unmeasuredPoints: inReport(decided.unmeasuredPoints),
    findings: inReport(findings),
  };
  const snapshot = { ...versions, sequence: (parent ?? 0) + 1, ...decided, findings, images, lanes: records };
  return { output, snapshot, outcome, needsAttention: needsAttention(outcome, scope.has) };
}

function needsAttention(outcome: SyncOutcome, inScope: (lane: string) => boolean): boolean {
  const refusals = outcome.overlays
    .filter(({ refusal }) => refusal !== undefined)
    .map(({ added, changed, retired, stale }) => [added, changed, retired, stale].flat());
  const concerns = [
    ...outcome.held,
    ...outcome.skipped.filter(({ kind }) => kind === "unavailable"),
    ...outcome.departures.filter(({ cause }) => cause === "withdrawn"),
    ...[outcome, ...outcome.checks].flatMap(({ findings }) => findings),
  ];
  return (
    refusals.some((lanes) => lanes.length === 0 || lanes.some(inScope)) ||
    concerns.some(({ lane }) => !lane || inScope(lane))
  );
}

function withDisclosures(recorded: RecordedLane, { review }: Pipeline): RecordedLane {
  const { version } = recorded;
  return version ? { ...recorded, version: { ...version, lane: disclosedLane(version, review) } } : recorded;
}

/** The lane without derived variants. */
export function submittedLane(recorded: RecordedLane): Lane {
  const lane = recorded.record.kept ?? renderedLane(recorded);
  if (!lane) throw new Error(`${recorded.record.key} has neither launches nor kept data`);
  if (!recorded.record.kept) return lane;
  return { ...lane, points: lane.points.map((point) => ({ ...point, variants: [], unavailable: [] })) };
}

function renderedLane({ record: { overlay, held }, version }: RecordedLane): Lane | undefined {
  return version && { ...version.lane, ...(overlay && { overlay }), ...(held && { held }) };
}

/** A snapshot keeps a lane's data only where a replay would not give it again. */
function storedRecord(lane: RecordedLane, derived: Lane | undefined, noted: (lane: Lane) => Lane): LaneRecord {
  const { kept, ...record } = lane.record;
  const rendered = renderedLane(lane);
  const isReplayable = !kept || (rendered && sameData(submittedLane(lane), noted(rendered)) && sameData(kept, derived));
  return isReplayable ? record : lane.record;
}

interface ShownLane {
  record: LaneRecord;
  lane: Lane;
}

function outputOf(shown: ShownLane[], pin: string, images: ImageVerdict[], pipeline: Pipeline): Output {
  const labels = Object.entries(pipeline.pages.hardware).map(([id, label]) => ({ id, label }));
  const lanes = shown.map(({ lane }) => lane).sort((a, b) => compareText(a.hardware, b.hardware));
  const hardware = hardwareOf(lanes, labels);
  const rankOf = ({ lane }: ShownLane): number => hardware.findIndex(({ id }) => id === lane.hardware);
  const ordered = shown.toSorted((a, b) => rankOf(a) - rankOf(b) || compareText(a.lane.key, b.lane.key));
  return {
    repoUrl: repoUrlOf(pipeline.upstream),
    pin,
    hardware,
    images,
    pages: [...groupBy(ordered, ({ lane }) => lane.modelPrefix)]
      .map(([id, onPage]) => pageOf(id, onPage, pipeline))
      .sort((a, b) => compareText(a.id, b.id)),
  };
}

function pageOf(id: string, shown: ShownLane[], { pages: { pages } }: Pipeline): Page {
  const lanes = shown.map(({ lane }) => lane);
  const title = lookUp(pages, id)?.title ?? lanes[0]?.points[0]?.checkpoint.split("/").at(-1) ?? id;
  return { id, title, ...(shown.every(({ record }) => record.use === "frozen") && { frozen: FROZEN }), lanes };
}
