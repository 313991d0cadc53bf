import type { Origin } from "../../model/page.ts";
import { type Result, success } from "../../model/result.ts";
import type { LaneRecord } from "../../model/snapshot.ts";
import type { LaneConfig, Row } from "../../model/upstream.ts";
import type { PullRequest } from "../../sources/github/pulls.ts";
import type { GitHub } from "../../sources/github.ts";
import { askGitHub } from "./pulls.ts";
import { unverified, useRunVerdict } from "./use-jobs.ts";
import { findUseRun } from "./use-run.ts";

/** A `/use` run, and which points it measured. */
export interface Evidence {
  origin: Origin;
  verdict(lane: LaneConfig, row: Row, conc: number, others: LaneConfig[]): Result<{ job?: string }>;
}

/** Fails as `unavailable` if GitHub gave no answer, and as `unmeasured` if there is no such run. */
export async function evidenceFor(
  pull: PullRequest | undefined,
  github: GitHub | undefined,
  previous: LaneRecord[],
): Promise<Result<Evidence>> {
  if (!github || !pull) return unverified("GitHub was not asked for a /use run");
  const reply = await askGitHub(() => findUseRun(github, pull));
  if (!reply.ok) return reply;
  const found = reply.value;
  if (!found.ok) {
    const remembered = found.forgottenRun && recalled(found.forgottenRun, previous);
    return remembered ? success(remembered) : found;
  }
  const { id, attempt, commit, comment, date } = found.value;
  return success({
    origin: { commit, run: id, attempt, pr: pull.number, date, comment },
    verdict: (...point) => useRunVerdict(found.value, ...point),
  });
}

/** For a run or jobs that have expired on GitHub: the points that the last snapshot verified with that run. */
function recalled(run: string, previous: LaneRecord[]): Evidence | undefined {
  const verified = previous.flatMap(({ key, points }) =>
    points.filter((pin) => pin.status === "verified-pr" && pin.origin.run === run).map((pin) => ({ key, ...pin })),
  );
  if (!verified[0]) return undefined;
  const { job: _, ...origin } = verified[0].origin;
  return {
    origin,
    verdict(lane, row, conc) {
      const pin = verified.find((each) => each.key === lane.key && each.row === row.index && each.concs.includes(conc));
      if (!pin) return unverified(`/use run ${run} no longer lists its jobs, and had not verified this point`);
      return success(pin.origin.job ? { job: pin.origin.job } : {});
    },
  };
}
