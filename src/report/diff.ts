import { groupBy, unique } from "../model/collections.ts";
import { variantId } from "../model/command-set.ts";
import { hardwareOf } from "../model/lanes.ts";
import type { Departure } from "../model/outcome.ts";
import type { Output, Page, Point } from "../model/page.ts";
import type { Diff, LaneDiff, PageCounts, PageDiff, Tally } from "../model/report.ts";
import { sameData } from "../model/same-data.ts";
import { compressed } from "./compress.ts";
import { changesOf, comparePointLists, newPointsOf, type PointListComparison } from "./diff/changes.ts";
import { pairByName } from "./diff/difference.ts";
import { addedLane, keptLane, removedLane, replacementsOf } from "./diff/lanes.ts";
import { groupSlots } from "./diff/matching.ts";
import { comparePerformance } from "./diff/performance.ts";
import { type PlacedLane, placedLanes } from "./diff/placed-lanes.ts";
import { changeLine, pointsText } from "./wording.ts";

/** The differences by meaning. Without `before`, every lane is added. `departures` say why lanes and runs left. */
export function diffOutputs(before: Output | undefined, after: Output, departures: readonly Departure[] = []): Diff {
  const [old, now] = [placedLanes(before), placedLanes(after)];
  const removed = [...old.values()].filter(({ key }) => !now.has(key));
  const replacementsByLane = new Map(removed.map((lane) => [lane, replacementsOf(lane, old, [...now.values()])]));
  const commandSets = emptyTallies();

  function diffLane(lane: PlacedLane): LaneDiff | undefined {
    const earlier = old.get(lane.key);
    const replaced = removed.filter((each) => replacementsByLane.get(each)?.includes(lane));
    if (!earlier || sameData({ ...earlier, title: lane.title }, lane)) {
      countAll(commandSets, lane.points, earlier ? "identical" : "added");
      return earlier ? undefined : addedLane(lane, replaced);
    }
    const comparison = comparePointLists(earlier.points, lane.points);
    countCompared(commandSets, earlier.points, comparison);
    return keptLane(earlier, lane, comparison, replaced);
  }

  const lanes = [...now.values()].flatMap((lane) => diffLane(lane) ?? []);
  // Keys that are replaced together share one curve, which the first of them carries.
  const groups = groupBy(removed, (lane) => String(replacementsByLane.get(lane)?.map(({ key }) => key)));
  for (const group of groups.values()) {
    const replacements = replacementsByLane.get(group[0]) ?? [];
    const oldPoints = [...group, ...replacements.flatMap(({ key }) => old.get(key) ?? [])].flatMap(pointsOf);
    const performance = comparePerformance(oldPoints, replacements.flatMap(pointsOf));
    for (const lane of group) {
      countAll(commandSets, lane.points, "removed");
      lanes.push({ ...removedLane(lane, replacements), ...(performance && lane === group[0] && { performance }) });
    }
  }
  return {
    pages: comparePages(before, after),
    commandSets,
    lanes: lanes.map((lane) => withDeparture(lane, departures)),
  };
}

function pointsOf({ points }: PlacedLane): Point[] {
  return points;
}

/** Of a lane that stays, only a withdrawn run is a departure. */
export function withDeparture(lane: LaneDiff, departures: readonly Departure[]): LaneDiff {
  const departure = departures.find(
    (each) => each.lane === lane.lane && (lane.kind === "removed" || each.cause === "withdrawn"),
  );
  return departure ? { ...lane, departure } : lane;
}

export function isEmptyDiff(diff: Diff): boolean {
  return diff.lanes.length === 0;
}

/** The changes to a lane's points and submitted launches, one a line. */
export function describeLaneChanges(before: Point[], after: Point[]): string[] {
  const comparison = comparePointLists(before, after);
  const newPoints = newPointsOf(comparison);
  const ofFormers = newPoints.flatMap(({ relation, changes }) => (relation === "former" ? changes : []));
  const points = { added: groupSlots(comparison.added, after), removed: groupSlots(comparison.removed, before) };
  return [
    ...Object.entries(points).flatMap(([verb, groups]) =>
      groups.length > 0 ? `points ${verb}: ${pointsText(groups)}` : [],
    ),
    ...compressed([...changesOf(comparison, "submitted"), ...ofFormers], { newPoints }).map(changeLine),
  ];
}

function comparePages(before: Output | undefined, after: Output): PageDiff[] {
  const byId = (output?: Output): [string, Page][] => output?.pages.map((page) => [page.id, page]) ?? [];
  return pairByName(byId(before), byId(after)).map(([id, old, now]) => ({
    page: id,
    title: (now ?? old)?.title ?? id,
    before: old ? countsOf(old, before?.hardware ?? []) : null,
    after: now ? countsOf(now, after.hardware) : null,
  }));
}

function countsOf({ lanes }: Page, labels: Output["hardware"]): PageCounts {
  return {
    lanes: lanes.length,
    deployments: lanes.flatMap(({ points }) => unique(points.map(({ deploymentId }) => deploymentId))).length,
    points: lanes.flatMap(({ points }) => points).length,
    hardware: hardwareOf(lanes, labels).map(({ label }) => label),
  };
}

function emptyTallies(): Diff["commandSets"] {
  const empty: Tally = { identical: 0, changed: 0, added: 0, removed: 0 };
  return { submitted: { ...empty }, derived: { ...empty } };
}

function countAll(tallies: Diff["commandSets"], points: readonly Point[], verdict: keyof Tally): void {
  tallies.submitted[verdict] += points.length;
  for (const { variants } of points) tallies.derived[verdict] += variants.length;
}

/** A command set is added or removed only if none of its concurrencies has a counterpart. */
function countCompared(
  tallies: Diff["commandSets"],
  before: readonly Point[],
  { pairs, after }: PointListComparison,
): void {
  const [pairsOfOld, pairsOfNew] = [
    groupBy(pairs, (pair) => pair.before.point),
    groupBy(pairs, (pair) => pair.after.point),
  ];
  for (const point of after) {
    const own = (pairsOfNew.get(point) ?? []).map(({ differences }) => differences);
    tallies.submitted[verdictOf(own.map(({ submitted }) => submitted.length > 0))]++;
    for (const id of point.variants.map(variantId)) {
      tallies.derived[verdictOf(own.flatMap(({ variantDiffers }) => variantDiffers.get(id) ?? []))]++;
    }
  }
  for (const point of before) {
    const own = pairsOfOld.get(point) ?? [];
    const isKept = (id: string): boolean => own.some(({ differences }) => differences.variantDiffers.has(id));
    if (own.length === 0) tallies.submitted.removed++;
    tallies.derived.removed += point.variants.map(variantId).filter((id) => !isKept(id)).length;
  }
}

function verdictOf(differs: boolean[]): keyof Tally {
  if (differs.length === 0) return "added";
  return differs.includes(true) ? "changed" : "identical";
}
