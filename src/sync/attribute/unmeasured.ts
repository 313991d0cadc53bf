import { compareText, groupBy } from "../../model/collections.ts";
import { DashboardError } from "../../sources/dashboard.ts";
import type { Family } from "./family.ts";
import { hasShapeIn } from "./match.ts";
import type { LaneOnCurve } from "./names.ts";
import { parseRunUrl } from "./runs.ts";

/** Each costs a fetch of its commit, and decides only the wording of a reason. */
const MAX_OLD_RUNS = 3;

/** Why a lane has no verified point. */
export async function whyUnmeasured(lane: LaneOnCurve, family: Family): Promise<string> {
  const later = family.later.find((row) => row.framework === lane.curve.framework && hasShapeIn(row, lane));
  if (later) return `not measured at the pin: run ${parseRunUrl(later.run_url)?.id} was merged after it`;
  const aside = family.setAside.find(({ keys, measured }) => keys?.includes(lane.key) ?? hasShapeIn(measured, lane));
  if (aside) return `its dashboard rows cannot be attributed: ${aside.reason}`;
  try {
    return await fromHistory(lane, family);
  } catch (error) {
    if (!(error instanceof DashboardError)) throw error;
    return "the dashboard shows no rows of it, and whether it ever did could not be read";
  }
}

async function fromHistory(lane: LaneOnCurve, family: Family): Promise<string> {
  const current = new Set([...family.rows, ...family.later].map((row) => row.id));
  const old = new Map((await family.history()).filter((row) => !current.has(row.id)).map((row) => [row.id, row]));
  const runs = [...groupBy(old.values(), (row) => row.run_url).values()]
    .filter((rows) => rows.some((row) => hasShapeIn(row, lane)))
    .sort(([a], [b]) => compareText(b.date, a.date) || compareText(b.id, a.id));
  let isCertain = runs.length <= MAX_OLD_RUNS;
  for (const rows of runs.slice(0, MAX_OLD_RUNS)) {
    const assignments = await family.assign(rows);
    const origin = assignments.filter((each) => "key" in each).find(({ key }) => key === lane.key)?.origin;
    if (origin)
      return `superseded: run ${origin.run} measured it on ${origin.date}, and a later run replaced its curve`;
    isCertain &&= assignments.every((each) => "key" in each);
  }
  if (isCertain) return "never measured: the dashboard has no rows of it, now or in its history";
  return "the dashboard shows no rows of it; some replaced rows have its shape, and may have been its own";
}
