import type { DashboardRow } from "../../sources/dashboard-replies.ts";
import { type CandidateRow, narrow } from "./match.ts";

/** The dashboard rows of one run, each with the search-space rows that it may have come from. */
export type RowOptions = Map<DashboardRow, CandidateRow[]>;

export function isAmbiguous(options: RowOptions): boolean {
  return [...options.values()].some((candidates) => candidates.length > 1);
}

/** Settles what the run's other rows prove. */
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

/** The row's one candidate, unless another row of the run claims the same point. */
export function soleCandidate(row: DashboardRow, options: RowOptions): CandidateRow | undefined {
  const [only, ...rest] = options.get(row) ?? [];
  const isContested = [...options].some(
    ([other, candidates]) => other !== row && other.conc === row.conc && only && candidates.includes(only),
  );
  return rest.length > 0 || isContested ? undefined : only;
}

function count(options: RowOptions): number {
  return [...options.values()].flat().length;
}
