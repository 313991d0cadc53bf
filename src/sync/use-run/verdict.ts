import type { LaneConfig, Row } from "../../model/upstream.ts";
import { type BenchmarkJob, deploymentInJobNames, laneInJobNames } from "./job-names.ts";

interface Sweep {
  id: string;
  succeeded: boolean;
  jobs?: BenchmarkJob[];
}

/** A canary's name does not give its scenario, so it counts only where nothing suggests another than AgentX. */
function agenticJobsOf(jobs: BenchmarkJob[], lane: LaneConfig): BenchmarkJob[] {
  const named = jobs.filter((job) => job.lane === laneInJobNames(lane));
  const scenarios = new Set(named.map((job) => job.scenario));
  const hasOnePoint = lane.rows.flatMap((row) => row.concs).length === 1;
  const isCanaryAgentic = !scenarios.has("other") && (scenarios.has("agentic") || hasOnePoint);
  return named.filter(
    ({ scenario, deployment }) =>
      scenario === "agentic" || (scenario === "canary" && (isCanaryAgentic || deployment.includes("KV offload"))),
  );
}

/**
 * Whether the run measured a point, given by the lane at the run's commit. The point's own job decides, since a
 * sweep can succeed after running other lanes, or some concurrencies only. Without jobs, the run's conclusion does.
 */
export function useRunVerdict(
  run: Sweep,
  lane: LaneConfig,
  row: Row,
  conc: number,
): { job?: string } | { reason: string } {
  if (!run.jobs) return run.succeeded ? {} : { reason: `/use run ${run.id} failed, and its jobs do not say where` };
  const ofLane = agenticJobsOf(run.jobs, lane);
  if (ofLane.length === 0) return { reason: `/use run ${run.id} has no job that is named after this lane` };
  const deployment = deploymentInJobNames(lane, row);
  const jobs = ofLane.filter((job) => job.deployment === deployment && job.concs.includes(conc));
  if (jobs.length === 0) return { reason: `/use run ${run.id} did not run this point` };

  // Rows that differ only in their recipe give their jobs one name. Then all of them must have succeeded.
  const twins = lane.rows.filter(
    (each) => each.concs.includes(conc) && deploymentInJobNames(lane, each) === deployment,
  );
  const failed = jobs.filter((job) => job.conclusion !== "success");
  if (failed.length === jobs.length) {
    return { reason: `its job in /use run ${run.id} did not succeed (${failed[0]?.conclusion ?? "unfinished"})` };
  }
  if (failed.length > 0 || jobs.length < twins.length) {
    return { reason: `several points share its job's name, and /use run ${run.id} did not measure them all` };
  }
  return jobs.length === 1 ? { job: jobs[0]?.id } : {};
}
