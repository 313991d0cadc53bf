import { groupBy, remember, unique } from "../../model/collections.ts";
import { pointCount } from "../../model/lanes.ts";
import type { Point } from "../../model/page.ts";
import { CHANGE_KINDS, type Change, type NewPoint } from "../../model/report.ts";
import { compare, type Difference, identityOf } from "./difference.ts";
import { type Counterpart, counterpartsOf, groupSlots, type Matching, matchSlots, type SlotPair } from "./matching.ts";
import { comparePoints, compareSubmitted, type PointDifferences } from "./points.ts";

interface ComparedPair extends SlotPair {
  differences: PointDifferences;
}

export interface PointListComparison extends Matching {
  pairs: ComparedPair[];
  /** The pairs, and the points that moved to another concurrency. */
  compared: ComparedPair[];
  counterparts: Counterpart[];
  before: readonly Point[];
  after: readonly Point[];
}

interface Occurrence {
  difference: Difference;
  /** An index into the comparison's `compared`. */
  pair: number;
  variant?: string;
}

export function comparePointLists(before: readonly Point[], after: readonly Point[]): PointListComparison {
  const matching = matchSlots(before, after);
  const known = new Map<Point, Map<Point, PointDifferences>>();
  function withDifferences(pair: SlotPair): ComparedPair {
    const [old, now] = [pair.before.point, pair.after.point];
    const withOld = remember(known, old, () => new Map());
    return { ...pair, differences: remember(withOld, now, () => comparePoints(old, now)) };
  }
  const position = (pair: SlotPair): number => after.indexOf(pair.after.point);
  const inOrder = (a: SlotPair, b: SlotPair): number => position(a) - position(b) || a.after.conc - b.after.conc;
  const pairs = matching.pairs.map(withDifferences);
  const counterparts = counterpartsOf(matching).sort(inOrder);
  const moved = counterparts.filter(({ relation }) => relation === "moved").map(withDifferences);
  return { ...matching, pairs, compared: [...pairs, ...moved].sort(inOrder), counterparts, before, after };
}

export function newPointsOf(comparison: PointListComparison): NewPoint[] {
  return comparison.counterparts.flatMap(({ before, after, relation }) => {
    const [point] = groupSlots([after], comparison.after);
    const [like] = groupSlots([before], relation === "sibling" ? comparison.after : comparison.before);
    if (!point || !like) return [];
    const differences = relation === "moved" ? [] : ownDifferences(before.point, after.point);
    const changes = [...groupBy(differences, identityOf).values()].map((group): Change => {
      const { process: _, ...difference } = group[0];
      const processes = group.flatMap(({ process }) => process ?? []);
      return { ...difference, processes, points: [point], scope: "some", variants: [] };
    });
    return { point, like, relation, changes: byKind(changes) };
  });
}

/** Without the label, which names the two points already. */
function ownDifferences(like: Point, point: Point): Difference[] {
  return [
    ...compareSubmitted(like, point).filter(({ name }) => name !== "deployment"),
    ...compare({ kind: "provenance", name: "status" }, like.status, point.status),
  ];
}

export function changesOf(comparison: PointListComparison, part: "submitted" | "derived" | "provenance"): Change[] {
  const occurrences = comparison.compared.flatMap(({ differences }, pair): Occurrence[] =>
    part === "derived"
      ? [...differences.derived].flatMap(([variant, list]) => list.map((difference) => ({ difference, pair, variant })))
      : differences[part].map((difference) => ({ difference, pair })),
  );
  const changes = [...groupBy(occurrences, ({ difference }) => identityOf(difference)).values()].flatMap((group) =>
    stateOnce(group, comparison),
  );
  return byKind(changes);
}

function byKind(changes: Change[]): Change[] {
  const bySetting = groupBy(changes, ({ kind, name, path }) => JSON.stringify([kind, name, path]));
  return [...bySetting.values()].flat().sort((a, b) => CHANGE_KINDS.indexOf(a.kind) - CHANGE_KINDS.indexOf(b.kind));
}

/** Joins the variants, and then the processes, in which one difference occurs at the same points. */
function stateOnce(occurrences: [Occurrence, ...Occurrence[]], comparison: PointListComparison): Change[] {
  const places = [
    ...groupBy(occurrences, ({ difference, variant }) => `${difference.process}\n${variant}`).values(),
  ].map((group) => ({
    process: group[0].difference.process,
    variant: group[0].variant,
    pairs: unique(group.map(({ pair }) => pair)),
  }));
  const ofProcess = [...groupBy(places, ({ process, pairs }) => `${process}\n${pairs}`).values()].map((group) => ({
    ...group[0],
    variants: group.flatMap(({ variant }) => variant ?? []),
  }));
  const { process: _, ...difference } = occurrences[0].difference;
  return [...groupBy(ofProcess, ({ variants, pairs }) => `${variants}\n${pairs}`).values()].map((group) => {
    const [{ pairs, variants }] = group;
    const slots = pairs.flatMap((index) => comparison.compared[index]?.after ?? []);
    return {
      ...difference,
      processes: group.flatMap(({ process }) => process ?? []),
      points: groupSlots(slots, comparison.after),
      scope: scopeOf(pairs.length, comparison),
      variants,
    };
  });
}

function scopeOf(count: number, { compared, after }: PointListComparison): Change["scope"] {
  if (count < compared.length) return "some";
  return count < pointCount(after) ? "kept" : "all";
}
