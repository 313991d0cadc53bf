import { unique } from "../../model/collections.ts";
import type { Lane } from "../../model/page.ts";
import type { Change, LaneDiff } from "../../model/report.ts";
import { changesOf, comparePointLists, groupSlots, matchSlots, type PointListComparison, slotsOf } from "./changes.ts";
import { compareFields } from "./difference.ts";

export interface PlacedLane extends Lane {
  page: string;
}

/** The lanes that stand in for a removed one: new keys like it, or else lanes that took over some of its points. */
export function replacementsOf(
  removed: PlacedLane,
  before: Map<string, PlacedLane>,
  after: PlacedLane[],
): PlacedLane[] {
  const alike = after.filter(
    ({ page, hardware, engine }) => page === removed.page && hardware === removed.hardware && engine === removed.engine,
  );
  const heirs = alike.filter((lane) => {
    const old = before.get(lane.key);
    if (!old) return true;
    const gained = matchSlots(old.points, lane.points).added;
    return gained.some(({ point, conc }) =>
      removed.points.some((each) => each.deployment === point.deployment && each.concs.includes(conc)),
    );
  });
  const samePrecision = heirs.filter(({ precision }) => precision === removed.precision);
  return samePrecision.length > 0 ? samePrecision : heirs;
}

/** An added lane, whose changes are computed against the lanes that it replaces. */
export function addedLane(lane: PlacedLane, replaced: PlacedLane[]): LaneDiff {
  const changes = changesOf(
    comparePointLists(
      replaced.flatMap(({ points }) => points),
      lane.points,
    ),
    "submitted",
  );
  const pointsAdded = groupSlots(slotsOf(lane.points), lane.points);
  return { ...outline(lane, "added"), replaces: keysOf(replaced), pointsAdded, changes };
}

export function removedLane(lane: PlacedLane, heirs: PlacedLane[]): LaneDiff {
  return {
    ...outline(lane, "removed"),
    replacedBy: keysOf(heirs),
    pointsRemoved: groupSlots(slotsOf(lane.points), lane.points),
  };
}

export function keptLane(
  before: PlacedLane,
  after: PlacedLane,
  comparison: PointListComparison,
  replaced: PlacedLane[],
): LaneDiff | undefined {
  const parts = {
    replaces: keysOf(replaced),
    pointsAdded: groupSlots(comparison.added, after.points),
    pointsRemoved: groupSlots(comparison.removed, before.points),
    changes: changesOf(comparison, "submitted"),
    derivedChanges: changesOf(comparison, "derived"),
    provenanceChanges: [...laneFieldChanges(before, after), ...changesOf(comparison, "provenance")],
  };
  if (parts.changes.length + parts.pointsAdded.length + parts.pointsRemoved.length > 0)
    return { ...outline(after, "changed"), ...parts };
  if (parts.derivedChanges.length > 0) return { ...outline(after, "derived-only"), ...parts };
  return parts.provenanceChanges.length > 0 ? { ...outline(after, "provenance-only"), ...parts } : undefined;
}

function laneFieldChanges(before: PlacedLane, after: PlacedLane): Change[] {
  const names = ["page", "engine", "framework", "precision", "hardware", "overlay", "held"] as const;
  const fields = Object.fromEntries(names.map((name) => [name, (lane: PlacedLane) => lane[name]]));
  return compareFields("provenance", fields, before, after).map((difference) => ({
    ...difference,
    processes: [],
    points: groupSlots(slotsOf(after.points), after.points),
    scope: "all",
    variants: [],
  }));
}

function keysOf(lanes: Lane[]): string[] {
  return lanes.map(({ key }) => key);
}

function outline({ page, key, engine, hardware, overlay, points }: PlacedLane, kind: LaneDiff["kind"]): LaneDiff {
  return {
    page,
    lane: key,
    kind,
    engine,
    hardware,
    ...(overlay !== undefined && { overlay }),
    images: unique(points.map(({ image }) => image)),
    replaces: [],
    replacedBy: [],
    pointsAdded: [],
    pointsRemoved: [],
    changes: [],
    derivedChanges: [],
    provenanceChanges: [],
  };
}
