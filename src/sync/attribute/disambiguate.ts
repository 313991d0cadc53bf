import { narrow } from "../../model/collections.ts";
import type { DashboardRow } from "../../sources/dashboard-replies.ts";
import type { CandidateRow } from "./match.ts";

/** The dashboard rows of one run, each with the search-space rows that it may have come from. */
export type RowOptions = Map<DashboardRow, CandidateRow[]>;

/** Narrows each row's candidates by the rows that have only one, until that narrows nothing more. */
export function deduce(options: RowOptions): RowOptions {
  const next = eachRow(options, (row, candidates) => {
    const settled = [...options].flatMap(([other, [only, ...rest]]) =>
      other !== row && only && rest.length === 0 ? [{ other, only }] : [],
    );
    // One fingerprint is one configuration, and a run measures each of its points once.
    const sharesFingerprint = (candidate: CandidateRow): boolean =>
      Boolean(row.recipe_fingerprint) &&
      settled.some(({ other, only }) => only === candidate && other.recipe_fingerprint === row.recipe_fingerprint);
    const isFree = (candidate: CandidateRow): boolean =>
      !settled.some(({ other, only }) => only === candidate && other.conc === row.conc);
    return narrow(narrow(candidates, isFree), sharesFingerprint);
  });
  return count(next) < count(options) ? deduce(next) : next;
}

export function eachRow(
  options: RowOptions,
  revise: (row: DashboardRow, candidates: CandidateRow[]) => CandidateRow[],
): RowOptions {
  return new Map([...options].map(([row, candidates]) => [row, revise(row, candidates)]));
}

/**
 * The point of each row that has one. Where n rows fit exactly n points, they prove them all, whichever row is whose:
 * such twins are paired in order.
 */
export function pairRows(options: RowOptions): Map<DashboardRow, { point: CandidateRow; isTwin: boolean }> {
  const pairs = new Map<DashboardRow, { point: CandidateRow; isTwin: boolean }>();
  for (const [row, candidates] of options) {
    const rivals = [...options].filter(
      ([other, theirs]) => other.conc === row.conc && theirs.some((each) => candidates.includes(each)),
    );
    const fitAlike = rivals.every(
      ([, theirs]) => theirs.length === candidates.length && theirs.every((each) => candidates.includes(each)),
    );
    // Rows with one fingerprint are one configuration, measured twice.
    const configurations = new Set(rivals.map(([other]) => other.recipe_fingerprint ?? other.id));
    if (!fitAlike || rivals.length !== candidates.length || configurations.size < rivals.length) continue;
    const point = candidates[rivals.findIndex(([other]) => other === row)];
    if (point) pairs.set(row, { point, isTwin: candidates.length > 1 });
  }
  return pairs;
}

function count(options: RowOptions): number {
  return [...options.values()].flat().length;
}
