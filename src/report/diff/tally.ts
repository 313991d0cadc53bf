import { groupBy } from "../../model/collections.ts";
import type { Point } from "../../model/page.ts";
import type { Diff, Tally } from "../../model/report.ts";
import type { Comparison } from "./changes.ts";
import { variantId } from "./points.ts";

export function emptyTallies(): Diff["commandSets"] {
  const empty: Tally = { identical: 0, changed: 0, added: 0, removed: 0 };
  return { submitted: { ...empty }, derived: { ...empty } };
}

export function countAll(tallies: Diff["commandSets"], points: readonly Point[], verdict: keyof Tally): void {
  tallies.submitted[verdict] += points.length;
  for (const { variants } of points) tallies.derived[verdict] += variants.length;
}

/** A command set is added or removed only if none of its concurrencies has a counterpart. */
export function countCompared(
  tallies: Diff["commandSets"],
  before: readonly Point[],
  { pairs, after }: Comparison,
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
