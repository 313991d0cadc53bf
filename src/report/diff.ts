import type { Output, Point } from "../model/page.ts";
import type { Diff, LaneDiff } from "../model/report.ts";
import { sameData } from "../model/same-data.ts";
import { changesOf, comparePointLists } from "./diff/changes.ts";
import { addedLane, keptLane, type PlacedLane, removedLane, replacementsOf } from "./diff/lanes.ts";
import { groupSlots } from "./diff/match.ts";
import { comparePages } from "./diff/pages.ts";
import { countAll, countCompared, emptyTallies } from "./diff/tally.ts";
import { changeLine, pointsText } from "./wording.ts";

/** The differences by meaning. Without `before`, every lane is added. */
export function diffOutputs(before: Output | undefined, after: Output): Diff {
  return diffExcept(new Set(), before, after);
}

/** The same, without comparing the lanes that are known to be identical. */
export function diffExcept(identical: ReadonlySet<string>, before: Output | undefined, after: Output): Diff {
  const [old, now] = [lanesOf(before), lanesOf(after)];
  const removed = [...old.values()].filter(({ key }) => !now.has(key));
  const heirs = new Map(removed.map((lane) => [lane, replacementsOf(lane, old, [...now.values()])]));
  const commandSets = emptyTallies();

  function diffLane(lane: PlacedLane): LaneDiff | undefined {
    const earlier = old.get(lane.key);
    const replaced = removed.filter((each) => heirs.get(each)?.includes(lane));
    if (!earlier || identical.has(lane.key) || sameData(earlier, lane)) {
      countAll(commandSets, lane.points, earlier ? "identical" : "added");
      return earlier ? undefined : addedLane(lane, replaced);
    }
    const comparison = comparePointLists(earlier.points, lane.points);
    countCompared(commandSets, earlier.points, comparison);
    return keptLane(earlier, lane, comparison, replaced);
  }

  const lanes = [...now.values()].flatMap((lane) => diffLane(lane) ?? []);
  for (const [lane, replacements] of heirs) {
    countAll(commandSets, lane.points, "removed");
    lanes.push(removedLane(lane, replacements));
  }
  return { pages: comparePages(before, after), commandSets, lanes };
}

export function isEmptyDiff(diff: Diff): boolean {
  return diff.lanes.length === 0;
}

/** The changes to a lane's points and submitted launches, one a line. */
export function describeLaneChanges(before: Point[], after: Point[]): string[] {
  const comparison = comparePointLists(before, after);
  const points = { added: groupSlots(comparison.added, after), removed: groupSlots(comparison.removed, before) };
  return [
    ...Object.entries(points).flatMap(([verb, groups]) =>
      groups.length > 0 ? `points ${verb}: ${pointsText(groups)}` : [],
    ),
    ...changesOf(comparison, "submitted").map(changeLine),
  ];
}

function lanesOf(output: Output | undefined): Map<string, PlacedLane> {
  return new Map(
    output?.pages.flatMap(({ id, lanes }) => lanes.map((lane) => [lane.key, { ...lane, page: id }] as const)),
  );
}
