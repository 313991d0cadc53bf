import { unique } from "../../model/collections.ts";
import { LaneError } from "../../model/errors.ts";
import type { Origin } from "../../model/page.ts";
import { DashboardError } from "../../sources/dashboard.ts";
import type { DashboardRow } from "../../sources/dashboard-replies.ts";
import { forkSourceOf } from "../../sources/github/runs.ts";
import type { AttributeInputs } from "../attribute.ts";
import { deduce, eachRow, isAmbiguous, type RowOptions, soleCandidate } from "./disambiguate.ts";
import { type CandidateRow, candidatesFor, narrow } from "./match.ts";
import { curveOf, familyOf, namesKey } from "./names.ts";
import { commitsOf, type RunCommit } from "./run-commit.ts";
import type { PublishedRun } from "./runs.ts";

/** A dashboard row, and the point that it measured. */
export interface RowMatch {
  measured: DashboardRow;
  key: string;
  row: number;
  origin: Origin;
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
    const options = await optionsAt(at.commit, open, run, inputs);
    const isFound = (row: DashboardRow): boolean => options.get(row)?.length !== 0;
    assignments.push(...(await Promise.all(open.filter(isFound).map((row) => assign(row, options, run, at, inputs)))));
    open = open.filter((row) => !isFound(row));
  }
  const reason = `no key at ${commits[0]?.commit.slice(0, 9)}, the commit of run ${run.id}, has such a point and image`;
  return [...assignments, ...open.map((measured): SetAside => ({ measured, kind: "unmatched", reason }))];
}

async function optionsAt(
  commit: string,
  rows: DashboardRow[],
  run: PublishedRun,
  inputs: AttributeInputs,
): Promise<RowOptions> {
  const families = new Set(rows.map(familyOf));
  const all = (await candidatesAt(commit, inputs)).filter(({ curve }) => families.has(familyOf(curve)));
  const options = deduce(new Map(rows.map((row) => [row, candidatesFor(row, all)])));
  if (!isAmbiguous(options)) return options;
  const merges = await Promise.all(run.merges.map((merge) => merge.complete()));
  const swept = merges.flatMap((merge) => merge.keys);
  const wasSwept = ({ lane }: CandidateRow): boolean => namesKey(swept, lane.key, inputs.pipeline.dashboard);
  return deduce(eachRow(options, (_, candidates) => narrow(candidates, wasSwept)));
}

async function candidatesAt(commit: string, { reader, pipeline }: AttributeInputs): Promise<CandidateRow[]> {
  const master = await reader.masterAt(commit).catch((error) => {
    throw error instanceof LaneError ? new DashboardError(`at ${commit.slice(0, 9)}, ${error.message}`) : error;
  });
  return master.keys.flatMap((key) => {
    try {
      const lane = master.lane(key);
      const curve = curveOf(lane, pipeline.dashboard);
      return lane.rows.map((row) => ({ lane, curve, row }));
    } catch (error) {
      // Its rows are reported as unmatched.
      if (error instanceof LaneError) return [];
      throw error;
    }
  });
}

async function assign(
  measured: DashboardRow,
  options: RowOptions,
  run: PublishedRun,
  { commit, approximate }: RunCommit,
  inputs: AttributeInputs,
): Promise<Assignment> {
  const point = soleCandidate(measured, options);
  if (!point) return ambiguous(measured, options.get(measured) ?? [], run);
  const { key } = point.lane;
  const pr = await pullOf(key, run, inputs);
  const origin = { commit, run: run.id, attempt: run.attempt, pr, date: run.date, ...(approximate && { approximate }) };
  return { measured, key, row: point.row.index, origin };
}

function ambiguous(measured: DashboardRow, candidates: CandidateRow[], run: PublishedRun): SetAside {
  const places = candidates.map(({ lane, row }) => `${lane.key} row ${row.index}`).join(" and ");
  const reason = `in run ${run.id}, ${candidates.length > 1 ? `${places} fit equally` : `several rows fit ${places}`}`;
  return { measured, kind: "ambiguous", reason, keys: unique(candidates.map(({ lane }) => lane.key)) };
}

async function pullOf(key: string, run: PublishedRun, { pipeline }: AttributeInputs): Promise<number | null> {
  const [only, ...others] = run.merges;
  if (only?.pr && others.length === 0) return only.pr;
  const merges = await Promise.all(run.merges.map((merge) => merge.complete()));
  const [merge] = narrow(merges, ({ keys }) => namesKey(keys, key, pipeline.dashboard));
  return merge?.pr ?? forkSourceOf(run.title)?.pr ?? run.known?.pr ?? null;
}
