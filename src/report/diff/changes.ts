import { groupBy, remember, unique } from "../../model/collections.ts";
import type { Point } from "../../model/page.ts";
import { CHANGE_KINDS, type Change } from "../../model/report.ts";
import { type Difference, identityOf } from "./difference.ts";
import { groupSlots, type Matching, matchSlots, type Slot } from "./match.ts";
import { comparePoints, type PointDifferences } from "./points.ts";

export interface Comparison extends Matching {
  pairs: { before: Slot; after: Slot; differences: PointDifferences }[];
  after: readonly Point[];
}

interface Sighting {
  difference: Difference;
  /** An index into the comparison's pairs. */
  pair: number;
  variant?: string;
}

export function comparePointLists(before: readonly Point[], after: readonly Point[]): Comparison {
  const matching = matchSlots(before, after);
  const compared = new Map<Point, Map<Point, PointDifferences>>();
  const pairs = matching.pairs.map((pair) => {
    const [old, now] = [pair.before.point, pair.after.point];
    const withOld = remember(compared, old, () => new Map());
    return { ...pair, differences: remember(withOld, now, () => comparePoints(old, now)) };
  });
  const position = ({ after: slot }: Matching["pairs"][number]): number => after.indexOf(slot.point);
  return { ...matching, pairs: pairs.sort((a, b) => position(a) - position(b)), after };
}

export function changesOf(comparison: Comparison, part: "submitted" | "derived" | "provenance"): Change[] {
  const sightings = comparison.pairs.flatMap(({ differences }, pair): Sighting[] =>
    part === "derived"
      ? [...differences.derived].flatMap(([variant, list]) => list.map((difference) => ({ difference, pair, variant })))
      : differences[part].map((difference) => ({ difference, pair })),
  );
  const changes = [...groupBy(sightings, ({ difference }) => identityOf(difference)).values()].flatMap((group) =>
    stateOnce(group, comparison),
  );
  const bySetting = groupBy(changes, ({ kind, name, path }) => JSON.stringify([kind, name, path]));
  return [...bySetting.values()].flat().sort((a, b) => CHANGE_KINDS.indexOf(a.kind) - CHANGE_KINDS.indexOf(b.kind));
}

/** Joins the variants, and then the processes, in which one difference occurs at the same points. */
function stateOnce(sightings: [Sighting, ...Sighting[]], comparison: Comparison): Change[] {
  const places = [...groupBy(sightings, ({ difference, variant }) => `${difference.process}\n${variant}`).values()].map(
    (group) => ({
      process: group[0].difference.process,
      variant: group[0].variant,
      pairs: unique(group.map(({ pair }) => pair)),
    }),
  );
  const ofProcess = [...groupBy(places, ({ process, pairs }) => `${process}\n${pairs}`).values()].map((group) => ({
    ...group[0],
    variants: group.flatMap(({ variant }) => variant ?? []),
  }));
  const { process: _, ...difference } = sightings[0].difference;
  return [...groupBy(ofProcess, ({ variants, pairs }) => `${variants}\n${pairs}`).values()].map((group) => {
    const [{ pairs, variants }] = group;
    const slots = pairs.flatMap((index) => comparison.pairs[index]?.after ?? []);
    return {
      ...difference,
      processes: group.flatMap(({ process }) => process ?? []),
      points: groupSlots(slots, comparison.after),
      scope: scopeOf(pairs.length, comparison),
      variants,
    };
  });
}

function scopeOf(count: number, { pairs, added }: Comparison): Change["scope"] {
  if (count < pairs.length) return "some";
  return added.length > 0 ? "kept" : "all";
}
