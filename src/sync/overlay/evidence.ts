import type { UnreachableError } from "../../model/errors.ts";
import type { Origin } from "../../model/page.ts";
import type { LanePlan } from "../../model/snapshot.ts";
import type { LaneConfig, Row } from "../../model/upstream.ts";
import type { GitHub } from "../../sources/github.ts";
import { findUseRun, useRunVerdict } from "../use-run.ts";
import { keepOutage, type Pull } from "./pulls.ts";

/** A `/use` run, and which points it measured. */
export interface Evidence {
  origin: Origin;
  verdict(lane: LaneConfig, row: Row, conc: number): { job?: string } | { reason: string };
}

export async function evidenceFor(
  pull: Pull,
  github: GitHub | undefined,
  previous: LanePlan[],
): Promise<Evidence | { reason: string } | UnreachableError> {
  if (!github || "failure" in pull || !pull.details) return { reason: "GitHub was not asked for a /use run" };
  const found = await findUseRun(github, pull.details).catch(keepOutage);
  if (found instanceof Error) return found;
  if ("reason" in found) return (found.expired && recalled(found.expired.run, previous)) ?? found;
  const { id, attempt, commit, comment, date } = found.run;
  return {
    origin: { commit, run: id, attempt, pr: pull.pr, date, comment },
    verdict: (lane, row, conc) => useRunVerdict(found.run, lane, row, conc),
  };
}

/** GitHub forgets runs, so the last snapshot answers for one that has expired. */
function recalled(run: string, previous: LanePlan[]): Evidence | undefined {
  const verified = previous.flatMap(({ key, points }) =>
    points.filter((pin) => pin.status === "verified-pr" && pin.origin.run === run).map((pin) => ({ key, ...pin })),
  );
  if (!verified[0]) return undefined;
  const { job: _, ...origin } = verified[0].origin;
  return {
    origin,
    verdict(lane, row, conc) {
      const pin = verified.find((each) => each.key === lane.key && each.row === row.index && each.concs.includes(conc));
      if (!pin) return { reason: `/use run ${run} has expired, and had not verified this point` };
      return pin.origin.job ? { job: pin.origin.job } : {};
    },
  };
}
