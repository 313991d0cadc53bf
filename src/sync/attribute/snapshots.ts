import { compareText, groupBy } from "../../model/collections.ts";
import type { DashboardRow } from "../../sources/dashboard-replies.ts";
import type { RunFinder } from "./runs.ts";

/** The rows of one curve, as the dashboard showed them when the pin was the tip of main. */
interface RowsAtPin {
  rows: DashboardRow[];
  /** Those of runs merged since, which are left for the next sync. */
  later: DashboardRow[];
}

/** Sorts as the dashboard ranks a curve's runs. An inherited row has the rank of the run that carries it. */
export function rankOf(row: DashboardRow): string {
  const run = row.curve_workflow_run_id ?? row.workflow_run_id ?? "";
  return [row.curve_date ?? row.date, row.curve_run_started_at ?? row.run_started_at, run.padStart(12, "0")].join(" ");
}

/** Asks for the history only when a run merged after the pin has replaced the curve. */
export async function rowsAtPin(
  current: DashboardRow[],
  history: () => Promise<DashboardRow[]>,
  findRun: RunFinder,
): Promise<RowsAtPin> {
  if (!(await hasRunAfterPin(current, findRun))) return { rows: current, later: [] };
  const newest = await newestAtPin(await history(), findRun);
  const kept = new Set(newest.rows.map((row) => row.id));
  return { rows: newest.rows, later: [...current, ...newest.later].filter((row) => !kept.has(row.id)) };
}

async function newestAtPin(history: DashboardRow[], findRun: RunFinder): Promise<RowsAtPin> {
  const later: DashboardRow[] = [];
  for (const [, rows] of [...groupBy(history, rankOf)].sort(([a], [b]) => compareText(b, a))) {
    if (!(await hasRunAfterPin(rows, findRun))) return { rows, later };
    later.push(...rows);
  }
  return { rows: [], later };
}

/** A run that cannot be looked up is reported when its rows are assigned. */
async function hasRunAfterPin(rows: DashboardRow[], findRun: RunFinder): Promise<boolean> {
  const runs = await Promise.allSettled(rows.map(findRun));
  return runs.some((run) => run.status === "fulfilled" && run.value?.afterPin);
}
