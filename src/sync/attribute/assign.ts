import { groupBy, narrow, remember, unique } from "../../model/collections.ts";
import { LaneError } from "../../model/errors.ts";
import type { Origin } from "../../model/page.ts";
import { attemptSync, valueIfOk } from "../../model/result.ts";
import { DashboardError } from "../../sources/dashboard.ts";
import type { DashboardRow } from "../../sources/dashboard-replies.ts";
import { forkSourceOf } from "../../sources/github/runs.ts";
import type { MasterConfig } from "../../upstream/master-config.ts";
import type { AttributeInputs } from "../attribute.ts";
import { deduce, eachRow, pairRows, type RowOptions } from "./disambiguate.ts";
import { type CandidateRow, narrowByLabels, possibleFor } from "./match.ts";
import { curveOf, familyOf, namesKey } from "./names.ts";
import { commitsOf, type RunCommit } from "./run-commit.ts";
import type { PublishedRun } from "./runs.ts";

/** A dashboard row, and the point that it measured. */
export interface RowMatch {
  measured: DashboardRow;
  key: string;
  row: number;
  origin: Origin;
  /** The row proves the point, but its metrics may be those of a twin. */
  isTwin: boolean;
  /** Its run was append-only. */
  isAppended: boolean;
}

/** A dashboard row that verifies nothing. `unresolved` may pass by the next sync; the others will not. */
export interface SetAside {
  measured: DashboardRow;
  kind: "unresolved" | "unmatched" | "ambiguous" | "elsewhere";
  reason: string;
  /** The keys that it may belong to, where its run's commit tells. */
  keys?: string[];
}

export type Assignment = RowMatch | SetAside;

/** Finds the point of each row of one run and family, among all the keys of the run's commit. */
export async function assignRows(
  rows: DashboardRow[],
  run: PublishedRun,
  inputs: AttributeInputs,
): Promise<Assignment[]> {
  const assignments: Assignment[] = [];
  const commits = await commitsOf(run, inputs);
  let open = rows;
  for (const at of commits) {
    if (open.length === 0) break;
    const merges = run.merges.map(({ base, head, keys }) => [base, head, keys]);
    const key = ["places", at.commit, merges, open, inputs.pipeline.dashboard];
    const places = await inputs.reader.cache.byKey(key, () => placesAt(at.commit, open, run, inputs));
    for (const [index, row] of open.entries()) {
      const { paired, candidates = [] } = places[index] ?? {};
      if (paired) assignments.push(await matchOf(row, paired, run, at, inputs));
      else if (candidates.length > 0) assignments.push(ambiguous(row, candidates, run));
    }
    open = open.filter((_, index) => places[index]?.candidates.length === 0);
  }
  const reason = `no key at ${commits[0]?.commit.slice(0, 9)}, the commit of run ${run.id}, has such a point and image`;
  return [...assignments, ...open.map((measured): SetAside => ({ measured, kind: "unmatched", reason }))];
}

/** A search-space row, by its lane's key and its index. */
type RowPlace = Pick<RowMatch, "key" | "row">;

/** For each dashboard row, the places that it may have come from, and the one that it proves. */
async function placesAt(
  commit: string,
  rows: DashboardRow[],
  run: PublishedRun,
  inputs: AttributeInputs,
): Promise<{ candidates: RowPlace[]; paired?: RowPlace & { isTwin: boolean } }[]> {
  const options = await optionsAt(commit, rows, run, inputs);
  const pairs = pairRows(options);
  const placeOf = ({ lane, row }: CandidateRow): RowPlace => ({ key: lane.key, row: row.index });
  return rows.map((row) => {
    const pair = pairs.get(row);
    return {
      candidates: options.get(row)?.map(placeOf) ?? [],
      paired: pair && { ...placeOf(pair.point), isTwin: pair.isTwin },
    };
  });
}

async function optionsAt(
  commit: string,
  rows: DashboardRow[],
  run: PublishedRun,
  inputs: AttributeInputs,
): Promise<RowOptions> {
  const byFamily = await candidatesAt(commit, inputs);
  const all = unique(rows.map(familyOf)).flatMap((family) => byFamily.get(family) ?? []);
  const possible: RowOptions = new Map(rows.map((row) => [row, possibleFor(row, all)]));
  const isNamedIn =
    (keys: string[]) =>
    ({ lane }: CandidateRow): boolean =>
      namesKey(keys, lane.key, inputs.pipeline.dashboard);
  const labelled = deduce(eachRow(possible, narrowByLabels));
  const isListed = isNamedIn(run.merges.flatMap(({ keys }) => keys));
  const isSettled = (row: DashboardRow): boolean => {
    const [first, ...rest] = labelled.get(row) ?? [];
    return !first || (rest.length === 0 && (isListed(first) || possible.get(row)?.length === 1));
  };
  const found = rows.filter((row) => possible.get(row)?.length);
  if (rows.every(isSettled) && pairRows(labelled).size === found.length) return labelled;

  const merges = await Promise.all(run.merges.map((merge) => merge.complete()));
  const wasSwept = isNamedIn(merges.flatMap(({ keys }) => keys));
  const swept = deduce(eachRow(labelled, (_, candidates) => narrow(candidates, wasSwept)));
  // A corrected label can point at the wrong place: a key that did not run, or the point of another row.
  const pairs = pairRows(swept);
  const isCertain = (row: DashboardRow): boolean => pairs.has(row) && (swept.get(row) ?? []).some(wasSwept);
  return eachRow(swept, (row, candidates) => {
    if (isCertain(row)) return candidates;
    const isTaken = (candidate: CandidateRow): boolean =>
      rows.some((other) => other.conc === row.conc && isCertain(other) && pairs.get(other)?.point === candidate);
    const free = (possible.get(row) ?? []).filter((candidate) => !isTaken(candidate));
    if (!pairs.has(row)) return candidates.length === 1 && free.length > 1 ? narrow(free, wasSwept) : candidates;
    const ran = free.filter((each) => wasSwept(each) && each.curve.framework === candidates[0]?.curve.framework);
    return ran.length > 0 ? narrowByLabels(row, ran) : candidates;
  });
}

type CandidatesByFamily = Map<string, CandidateRow[]>;

// Runs whose commits have the same master configs share their candidates.
const knownCandidates = new WeakMap<AttributeInputs, Map<MasterConfig, CandidatesByFamily>>();

async function candidatesAt(commit: string, inputs: AttributeInputs): Promise<CandidatesByFamily> {
  const master = await inputs.reader.masterAt(commit).catch((error) => {
    throw error instanceof LaneError ? new DashboardError(`at ${commit.slice(0, 9)}, ${error.message}`) : error;
  });
  const known = remember(knownCandidates, inputs, () => new Map<MasterConfig, CandidatesByFamily>());
  return remember(known, master, () => {
    // The rows of a key that cannot be read are reported as unmatched.
    const lanes = master.keys.flatMap((key) => valueIfOk(attemptSync(() => master.lane(key))) ?? []);
    const candidates = lanes.flatMap((lane) => {
      const curve = curveOf(lane, inputs.pipeline.dashboard);
      return lane.rows.map((row) => ({ lane, curve, row }));
    });
    return groupBy(candidates, ({ curve }) => familyOf(curve));
  });
}

async function matchOf(
  measured: DashboardRow,
  { key, row, isTwin }: RowPlace & { isTwin: boolean },
  run: PublishedRun,
  { commit, approximate }: RunCommit,
  inputs: AttributeInputs,
): Promise<RowMatch> {
  const pr = await pullOf(key, run, inputs);
  const origin = { commit, run: run.id, attempt: run.attempt, pr, date: run.date, ...(approximate && { approximate }) };
  return { measured, key, row, origin, isTwin, isAppended: run.isAppended };
}

function ambiguous(measured: DashboardRow, candidates: RowPlace[], run: PublishedRun): SetAside {
  const places = candidates.map(({ key, row }) => `${key} row ${row}`).join(" and ");
  const reason = `in run ${run.id}, ${candidates.length > 1 ? `${places} fit equally` : `several rows fit ${places}`}`;
  return { measured, kind: "ambiguous", reason, keys: unique(candidates.map(({ key }) => key)) };
}

async function pullOf(key: string, run: PublishedRun, { pipeline }: AttributeInputs): Promise<number | null> {
  const [only, ...others] = run.merges;
  if (only?.pr && others.length === 0) return only.pr;
  const merges = await Promise.all(run.merges.map((merge) => merge.complete()));
  const [merge] = narrow(merges, ({ keys }) => namesKey(keys, key, pipeline.dashboard));
  return merge?.pr ?? forkSourceOf(run.title)?.pr ?? run.known?.pr ?? null;
}
