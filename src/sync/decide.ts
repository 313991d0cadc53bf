import type { LaneVersion } from "../lanes/version.ts";
import { compareText } from "../model/collections.ts";
import { type Failure, failure, type Result } from "../model/result.ts";
import type { LaneRecord, Snapshot } from "../model/snapshot.ts";
import { isAboutRowsAlone } from "./attribute/findings.ts";
import { departuresOf } from "./departures.ts";
import { driftFindings } from "./drift.ts";
import type { Gathered, LaneVersions, RecordedLane } from "./gather.ts";
import { memoryOf, resolveConflicts } from "./overlay/conflicts.ts";
import type { RenderedOverlay } from "./overlay.ts";
import { isOnPage } from "./previous.ts";
import type { SyncScope } from "./scope.ts";

/** What becomes of a lane. An absent one has no version that this sync has a use for. */
type Fate =
  | { fate: "shown" | "overlaid" | "held" | "frozen" | "donor"; lane: RecordedLane }
  | { fate: "skipped"; failure: Failure }
  | { fate: "absent" };

/** What a lane's fate depends on besides its own versions. */
interface Circumstances {
  /** The overlay that takes the lane, with its version. */
  taken?: { pr: number; version: Result<LaneVersion> };
  isRetired?: boolean;
  /** Main has deleted the last key of its page. */
  isFrozen?: boolean;
  /** The last sync showed the version of an overlay that has since been dropped, closed or refused. */
  hasLostOverlay?: boolean;
}

/** The snapshot that this sync will write, less what `build` adds. */
export interface Decisions
  extends Required<Omit<Snapshot, "format" | "sequence" | "tool" | "rules" | "images" | "lanes">> {
  lanes: RecordedLane[];
  scope: Omit<SyncScope, "mainKeys">;
  remarks: string[];
}

const ABSENT: Fate = { fate: "absent" };

/** The table of a lane's fates. The first line that fits decides. */
export function fateOf(lane: LaneVersions, { taken, isRetired, isFrozen, hasLostOverlay }: Circumstances): Fate {
  const { inScope, main } = lane;
  if (!inScope) return unchanged(lane) ?? (main?.ok && !isCovered(lane) ? from("donor", main.value) : ABSENT);
  if (taken?.version.ok) return from("overlaid", taken.version.value, { overlay: taken.pr });
  if (taken?.version.ok === false) {
    const reason = `its version in overlay ${taken.pr} cannot be mirrored: ${taken.version.reason}`;
    const wasShown = lane.shownBefore?.record.overlay === taken.pr;
    return held(lane, failure(reason), wasShown || (!main?.ok && !hasLostOverlay));
  }
  if (isRetired) return ABSENT;
  if (!main) return isFrozen ? frozen(lane) : ABSENT;
  if (main.ok) return from("shown", main.value);
  if (main.kind === "unmeasured") return { fate: "skipped", failure: main };
  return held(lane, main, !hasLostOverlay);
}

const USES = { shown: "shown", overlaid: "shown", held: "shown", frozen: "frozen", donor: "donor" } as const;

function from(fate: keyof typeof USES, version: LaneVersion, marks: Pick<LaneRecord, "overlay" | "held"> = {}): Fate {
  return { fate, lane: recorded(version, USES[fate], marks) };
}

function recorded(version: LaneVersion, use: LaneRecord["use"], marks = {}): RecordedLane {
  const { key, modelPrefix: page } = version.lane;
  return { record: { key, page, use, ...marks, points: version.pins }, version };
}

/** The lane exactly as the last sync showed it. If that output is gone, its commits must still render. */
function unchanged({ shownBefore: lane }: LaneVersions): Extract<Fate, { lane: RecordedLane }> | undefined {
  if (!lane?.record.kept && !lane?.version) return undefined;
  return { fate: lane.record.use === "frozen" ? "frozen" : "shown", lane };
}

/** The last good data: what was shown if that may stay, else main's version. With neither, the lane is skipped. */
function held(versions: LaneVersions, cause: Failure, mayStay: boolean): Fate {
  const mark = { held: cause.reason };
  const lane = mayStay ? unchanged(versions)?.lane : undefined;
  if (lane) {
    const kept = lane.record.kept && { ...lane.record.kept, ...mark };
    return { fate: "held", lane: { ...lane, record: { ...lane.record, ...mark, kept } } };
  }
  const version = lastGoodOfMain(versions);
  return version ? from("held", version, mark) : { fate: "skipped", failure: cause };
}

/** Main's version, or the last sync's if this one failed to read it. A lane that is now unmeasured has none. */
export function lastGoodOfMain({
  main,
  mainBefore,
}: Pick<LaneVersions, "main" | "mainBefore">): LaneVersion | undefined {
  if (main?.ok) return main.value;
  return main?.kind === "unmeasured" ? undefined : mainBefore?.version;
}

/** A frozen lane follows today's rules while upstream serves its commit, and keeps its data after that. */
function frozen(lane: LaneVersions): Fate {
  if (lane.mainBefore?.version) return from("frozen", lane.mainBefore.version);
  const last = unchanged(lane)?.lane;
  if (last) return { fate: "frozen", lane: { ...last, record: { ...last.record, use: "frozen" } } };
  return { fate: "skipped", failure: failure("main has deleted its key, and its last commit no longer renders") };
}

/** At the last sync, an overlay had taken or retired the lane. */
function isCovered({ shownBefore, mainBefore }: LaneVersions): boolean {
  return mainBefore?.record.use === "last-resort" || shownBefore?.record.overlay !== undefined;
}

/** Gives each lane its fate, and lists what the report must say about them. */
export function decide(gathered: Gathered): Decisions {
  const { pin, gitOnly, scope, previous, dropped, remarks } = gathered;
  const overlays = resolveConflicts(gathered.overlays);
  const circumstancesOf = circumstances(gathered, overlays);
  const parts = gathered.lanes.map((lane) => decideLane(lane, circumstancesOf(lane)));
  const isTaken = (key: string): boolean => overlays.some(({ lanes }) => lanes.has(key));
  // What the last sync said about a lane stands while this one leaves the lane alone.
  const outOfScope = <Item extends { lane: string }>(items: Item[] = []): Item[] =>
    items.filter(({ lane }) => lane && !scope.has(lane));
  // `--lane` reads only some of the dashboard, so findings about rows of no lane stand too.
  const isPartial = gathered.lanes.some(({ key }) => scope.isReported(key) && !scope.has(key));
  const ofUnreadRows = isPartial ? previous.snapshot?.findings?.filter(isAboutRowsAlone) : [];
  const decided = {
    pin,
    gitOnly,
    remarks,
    scope,
    dropped,
    parent: previous.snapshot?.sequence ?? null,
    overlays: overlays.filter(({ outcome }) => !outcome.ended).map(memoryOf),
    overlayOutcomes: overlays.map(({ outcome }) => outcome),
    lanes: parts
      .flatMap(({ lanes }) => lanes)
      .sort(({ record: a }, { record: b }) => compareText(`${a.key} ${a.use}`, `${b.key} ${b.use}`)),
    missingDonors: parts.flatMap(({ missingDonors }) => missingDonors),
    skipped: [...parts.flatMap(({ skipped }) => skipped), ...outOfScope(previous.snapshot?.skipped)].sort((a, b) =>
      compareText(a.lane, b.lane),
    ),
    unmeasuredPoints: [
      ...gathered.unmeasuredPoints.filter(({ lane }) => scope.has(lane) && !isTaken(lane)),
      ...outOfScope(previous.snapshot?.unmeasuredPoints),
    ],
    findings: [
      ...gathered.findings.filter(({ lane }) => !lane || scope.has(lane)),
      ...parts.flatMap(({ findings }) => findings),
      ...outOfScope(previous.snapshot?.findings),
      ...(ofUnreadRows ?? []),
    ],
  };
  const findings = [...driftFindings(gathered, decided), ...decided.findings];
  return { ...decided, findings, departures: departuresOf(gathered, decided, overlays) };
}

function circumstances(
  { lanes, wentBack }: Gathered,
  overlays: RenderedOverlay[],
): (lane: LaneVersions) => Circumstances {
  const pagesOnMain = new Set(
    lanes.flatMap(({ config, mainBefore }) =>
      config?.ok ? config.value.modelPrefix : config && mainBefore?.record.page,
    ),
  );
  return ({ key, config, mainBefore, shownBefore }) => {
    const taker = overlays.find(({ lanes }) => lanes.has(key));
    const version = taker?.lanes.get(key);
    const shownFrom = shownBefore?.record.overlay;
    const isMerged = overlays.some(({ outcome }) => outcome.pr === shownFrom && outcome.state === "merged");
    const last = config ? undefined : mainBefore?.record;
    return {
      taken: taker && version && { pr: taker.outcome.pr, version },
      isRetired: overlays.some(({ retires }) => retires.includes(key)),
      // Going back in history deletes nothing: the model just did not exist yet.
      isFrozen: last && !pagesOnMain.has(last.page) && (last.use === "frozen" || !wentBack),
      hasLostOverlay: shownFrom !== undefined && shownFrom !== taker?.outcome.pr && !isMerged,
    };
  };
}

type LaneDecision = Pick<Decisions, "lanes" | "skipped" | "findings" | "missingDonors">;

/** A lane's fate, and its versions that stay as donors: main's under an overlay, and the one that `pipeline/` pins. */
function decideLane(versions: LaneVersions, circumstances: Circumstances): LaneDecision {
  const { key: lane, inScope, pinned } = versions;
  const { taken, isRetired } = circumstances;
  const fate = fateOf(versions, circumstances);
  const decision: LaneDecision = {
    lanes: "lane" in fate ? [fate.lane] : [],
    skipped: [],
    findings: [],
    missingDonors: [],
  };
  if (fate.fate === "skipped") {
    const { kind, reason } = fate.failure;
    decision.skipped.push({ lane, kind, reason });
    const fix = `Fix the lane in the pull request, or run sync --drop-overlay ${taken?.pr}.`;
    if (taken) decision.findings.push({ code: "overlay-lane-skipped", lane, message: reason, fix });
  }

  const lastResort = (inScope ? taken || isRetired : isCovered(versions)) && lastGoodOfMain(versions);
  if (lastResort) decision.lanes.push(recorded(lastResort, "last-resort"));

  if (!pinned || (pinned.use === "frozen" && decision.lanes.some(({ record }) => isOnPage(record)))) return decision;
  const use = inScope ? pinned.use : "donor";
  if (pinned.version.ok) return { ...decision, lanes: [...decision.lanes, recorded(pinned.version.value, use)] };
  const { reason } = pinned.version;
  if (use === "frozen") decision.skipped.push({ lane, kind: "unavailable", reason });
  return { ...decision, missingDonors: [{ lane, reason }] };
}
