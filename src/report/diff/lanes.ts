import { groupBy, narrow, unique } from "../../model/collections.ts";
import { isMeasured } from "../../model/command-set.ts";
import { pointCount } from "../../model/lanes.ts";
import type { Lane, Point } from "../../model/page.ts";
import type { Change, LaneDiff, PointSource } from "../../model/report.ts";
import { comparableText } from "../command-text.ts";
import { compressed } from "../compress.ts";
import { changesOf, comparePointLists, newPointsOf, type PointListComparison } from "./changes.ts";
import { compare, compareFields } from "./difference.ts";
import { groupSlots, matchSlots, slotsOf } from "./matching.ts";
import { comparePerformance } from "./performance.ts";
import type { PlacedLane } from "./placed-lanes.ts";

/** The lanes that stand in for a removed one: new keys like it, or else lanes that took over some of its points. */
export function replacementsOf(
  removed: PlacedLane,
  before: Map<string, PlacedLane>,
  after: PlacedLane[],
): PlacedLane[] {
  const alike = after.filter(
    ({ page, hardware, engine }) => page === removed.page && hardware === removed.hardware && engine === removed.engine,
  );
  const replacements = alike.filter((lane) => {
    const old = before.get(lane.key);
    if (!old) return true;
    const gained = matchSlots(old.points, lane.points).added;
    return gained.some(({ point, conc }) =>
      removed.points.some((each) => each.deployment === point.deployment && each.concs.includes(conc)),
    );
  });
  return narrow(replacements, ({ precision }) => precision === removed.precision);
}

/** An added lane, whose changes are computed against the lanes that it replaces. */
export function addedLane(lane: PlacedLane, replaced: PlacedLane[]): LaneDiff {
  const oldPoints = replaced.flatMap(({ points }) => points);
  return {
    ...outline(lane, "added"),
    ...(replaced.length > 0 && launchChanges(comparePointLists(oldPoints, lane.points))),
    replaces: keysOf(replaced),
    pointsAdded: groupSlots(slotsOf(lane.points), lane.points),
    counts: { before: countsOf([]), after: countsOf(lane.points) },
  };
}

export function removedLane(lane: PlacedLane, replacements: PlacedLane[]): LaneDiff {
  return {
    ...outline(lane, "removed"),
    replacedBy: keysOf(replacements),
    pointsRemoved: groupSlots(slotsOf(lane.points), lane.points),
    counts: { before: countsOf(lane.points), after: countsOf([]) },
  };
}

export function keptLane(
  before: PlacedLane,
  after: PlacedLane,
  comparison: PointListComparison,
  replaced: PlacedLane[],
): LaneDiff | undefined {
  const performance = comparePerformance(before.points, after.points);
  const parts = {
    ...launchChanges(comparison),
    replaces: keysOf(replaced),
    pointsAdded: groupSlots(comparison.added, after.points),
    pointsRemoved: groupSlots(comparison.removed, before.points),
    derivedChanges: changesOf(comparison, "derived"),
    provenanceChanges: [...laneFieldChanges(before, after), ...changesOf(comparison, "provenance")],
    sources: sourcesOf(after.points, before.points),
    counts: { before: countsOf(before.points), after: countsOf(after.points) },
    ...(performance && { performance }),
  };
  if (parts.changes.length + parts.pointsAdded.length + parts.pointsRemoved.length > 0)
    return { ...outline(after, "changed"), ...parts };
  if (parts.derivedChanges.length > 0) return { ...outline(after, "derived-only"), ...parts };
  return parts.provenanceChanges.length > 0 ? { ...outline(after, "provenance-only"), ...parts } : undefined;
}

/** The old command is kept only for the first point of each change, which is the one that a reader is shown. */
function launchChanges(comparison: PointListComparison): Pick<LaneDiff, "changes" | "newPoints" | "oldCommands"> {
  const changes = changesOf(comparison, "submitted");
  const newPoints = newPointsOf(comparison);
  const firsts = new Set(
    compressed(changes, { newPoints }).map(({ points: [first] }) => `${first?.deploymentId} ${first?.concs[0]}`),
  );
  const oldCommands = [
    ...comparison.compared.filter(({ after }) => firsts.has(`${after.point.deploymentId} ${after.conc}`)),
    ...comparison.counterparts.filter(({ relation }) => relation === "former"),
  ].map(({ before, after }) => ({
    deploymentId: after.point.deploymentId,
    conc: after.conc,
    text: comparableText(before.point),
  }));
  return { changes, newPoints, oldCommands };
}

function laneFieldChanges(before: PlacedLane, after: PlacedLane): Change[] {
  const names = [
    "page",
    "modelPrefix",
    "engine",
    "framework",
    "precision",
    "hardware",
    "vendor",
    "overlay",
    "held",
    "frozen",
  ] as const;
  const fields = Object.fromEntries(names.map((name) => [name, (lane: PlacedLane) => lane[name]]));
  const verdicts = after.verdicts.flatMap(({ image, status }) => {
    const old = before.verdicts.find((each) => each.image === image);
    // A new image that can be pulled needs no mention.
    if (!old && status === "ok") return [];
    return compare({ kind: "provenance", name: "image status", path: image }, old?.status, status);
  });
  return [...compareFields("provenance", fields, before, after), ...verdicts].map((difference) => ({
    ...difference,
    processes: [],
    points: groupSlots(slotsOf(after.points), after.points),
    scope: "all",
    variants: [],
  }));
}

function sourcesOf(points: readonly Point[], earlier: readonly Point[] = []): PointSource[] {
  const keyOf = ({ status, provenance: { pr, run, commit } }: Point): string => [status, pr, run ?? commit].join();
  const known = new Set(earlier.map(keyOf));
  return Array.from(groupBy(points, keyOf), ([key, [{ status, provenance }]]) => {
    const { pr, run, commit } = provenance;
    return { status, pr, run, commit, new: !known.has(key) };
  });
}

function countsOf(points: readonly Point[]): { points: number; verified: number } {
  const verified = points.filter(isMeasured);
  return { points: pointCount(points), verified: pointCount(verified) };
}

function keysOf(lanes: Lane[]): string[] {
  return lanes.map(({ key }) => key);
}

function outline(lane: PlacedLane, kind: LaneDiff["kind"]): LaneDiff {
  const { page, key, title, engine, hardware, overlay, points } = lane;
  return {
    page,
    lane: key,
    title,
    kind,
    engine,
    hardware,
    ...(overlay !== undefined && { overlay }),
    images: unique(points.map(({ image }) => image)),
    sources: sourcesOf(points),
    replaces: [],
    replacedBy: [],
    pointsAdded: [],
    pointsRemoved: [],
    changes: [],
    derivedChanges: [],
    provenanceChanges: [],
  };
}
