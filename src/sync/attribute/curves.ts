import { compareText, groupBy } from "../../model/collections.ts";
import type { DashboardRow } from "../../sources/dashboard-replies.ts";
import type { RunFinder } from "./runs.ts";

/** Sorts as the dashboard ranks a curve's runs. An inherited row has the rank of the run that carries it. */
export function rankOf(row: DashboardRow): string {
  const run = row.curve_workflow_run_id ?? row.workflow_run_id ?? "";
  return [row.curve_date ?? row.date, row.curve_run_started_at ?? row.run_started_at, run.padStart(12, "0")].join(" ");
}

/** Sorts rows by the run that measured them. */
export function startOf({ date, run_started_at, workflow_run_id }: DashboardRow): string {
  return [date, run_started_at, (workflow_run_id ?? "").padStart(12, "0")].join(" ");
}

/** The rows that a curve showed after each of its runs, newest first. */
export function statesOf(history: DashboardRow[]): [DashboardRow, ...DashboardRow[]][] {
  const states = groupBy(history, (row) => `${rankOf(row)} ${row.framework}`);
  return [...states].sort(([a], [b]) => compareText(b, a)).map(([, rows]) => rows);
}

/** The rows of one curve, as the dashboard showed them when the pin was the tip of main. */
interface RowsAtPin {
  rows: DashboardRow[];
  /** Those of runs merged since, which are left for the next sync. */
  later: DashboardRow[];
}

/** Asks for the history only when a run merged after the pin has replaced the curve. */
export async function rowsAtPin(
  current: DashboardRow[],
  history: () => Promise<DashboardRow[]>,
  findRun: RunFinder,
): Promise<RowsAtPin> {
  if (!(await hasRunAfterPin(current, findRun))) return { rows: current, later: [] };
  const later = [...current];
  for (const rows of statesOf(await history())) {
    if (await hasRunAfterPin(rows, findRun)) later.push(...rows);
    else return { rows, later: later.filter(({ id }) => !rows.some((row) => row.id === id)) };
  }
  return { rows: [], later };
}

/** A run that cannot be looked up is reported when its rows are assigned. */
export async function hasRunAfterPin(rows: DashboardRow[], findRun: RunFinder): Promise<boolean> {
  const runs = await Promise.allSettled(rows.map(findRun));
  return runs.some((run) => run.status === "fulfilled" && run.value?.afterPin);
}
