// A sweep names each job after its point, as in benchmark-tmpl.yml and benchmark-multinode-tmpl.yml:
//   agentic / / p3 | MODEL fp4 cluster:ID sgl TP8/EP8/DPA mtp dram KV offload hicache c64
//   multi-node agentic / / p3 | MODEL fp4 cluster:ID dyn-sgl 2P (TP4) x 1D (TP16/EP16/DPA) mtp c256x512

import type { DeclaredWorker } from "../../model/page.ts";
import type { Failure, Result } from "../../model/result.ts";
import { failure, success } from "../../model/result.ts";
import type { LaneConfig, Row } from "../../model/upstream.ts";
import type { WorkflowJob } from "../../sources/github.ts";

const FRAMEWORKS = new Map([
  ["sgl", "sglang"],
  ["dyn-sgl", "dynamo-sglang"],
  ["sgl-disagg", "sglang-disagg"],
]);

/** Ends at the concurrencies, so an accuracy job, which goes on with `| eval`, never matches. */
const POINT = /(?:^| )(\S+ \S+ \S+) (\S+) ((?:\d+P \(|\(?TP\d).*) (?:conc=|c=|c)(\d+(?:x\d+)*)$/;

export interface BenchmarkJob extends WorkflowJob {
  /** A sweep's first job is its canary, which may be of either scenario. */
  scenario: "agentic" | "canary" | "other";
  lane: string;
  deployment: string;
  concs: number[];
}

function scenarioOf({ name }: WorkflowJob): BenchmarkJob["scenario"] {
  const group = name.replace(/\/.*/s, "").trim();
  if (/^(multi-node )?agentic$|^multi-node canary$/.test(group)) return "agentic";
  return group === "canary" ? "canary" : "other";
}

/** Spells a deployment of an older name as today's do. */
function modernised(deployment: string): string {
  return deployment
    .replace(/\/(EP1|DWDP\d+)\b/g, "")
    .replace(/^\d+P (\([^)]*\)) x 0D \([^)]*\)/, "$1")
    .replace(/\bkv=(\S+)/, "$1 KV offload")
    .replace("kv_backend=", "");
}

/** Undefined for a job that measures no throughput, or whose name has an unknown form. */
export function benchmarkJobOf(job: WorkflowJob): BenchmarkJob | undefined {
  const ownName = job.name.replace(/\s+/g, " ").trim().split(" /").at(-1) ?? "";
  const [, setting, framework = "", deployment, concs] = POINT.exec(ownName) ?? [];
  if (!deployment || !concs) return undefined;
  return {
    ...job,
    scenario: scenarioOf(job),
    lane: `${setting} ${FRAMEWORKS.get(framework) ?? framework}`,
    deployment: modernised(deployment),
    concs: concs.split("x").map(Number),
  };
}

/** Whether a run's jobs say nothing about what it measured: none has a known form, and none shows a skipped sweep. */
export function tellNothing(jobs: WorkflowJob[]): boolean {
  if (jobs.some(benchmarkJobOf)) return false;
  const agentic = jobs.filter((job) => scenarioOf(job) === "agentic");
  if (agentic.length > 0) return agentic.some((job) => job.conclusion === "success");
  return jobs.every((job) => job.conclusion !== "skipped");
}

function laneInJobNames({ modelPrefix, precision, runner, framework }: LaneConfig): string {
  return `${modelPrefix} ${precision} ${runner} ${framework}`;
}

function workerName({ tp, pp, dcp, pcp, ep, dpAttention }: DeclaredWorker): string {
  const sizes = Object.entries({ PP: pp, DCP: dcp, PCP: pcp, EP: ep }).filter(([, size]) => size !== 1);
  return [`TP${tp}`, ...sizes.map(([name, size]) => name + size), ...(dpAttention ? ["DPA"] : [])].join("/");
}

function topologyName(lane: LaneConfig, { declared: { agg, prefill, decode } }: Row): string {
  if (lane.disagg && prefill && decode) {
    return `${prefill.workers}P (${workerName(prefill)}) x ${decode.workers}D (${workerName(decode)})`;
  }
  const worker = agg ?? prefill;
  const name = worker ? workerName(worker) : "";
  return lane.multinode ? `(${name})` : name;
}

function deploymentInJobNames(lane: LaneConfig, row: Row): string {
  const offload = row.kvOffloading === "none" ? undefined : `${row.kvOffloading} KV offload`;
  return [topologyName(lane, row), row.specDecoding, offload, row.kvBackend?.name]
    .filter((part) => part && part !== "none" && part !== "default")
    .join(" ");
}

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
export function useRunVerdict(run: Sweep, lane: LaneConfig, row: Row, conc: number): Result<{ job?: string }> {
  if (!run.jobs)
    return run.succeeded ? success({}) : unverified(`/use run ${run.id} failed, and its jobs do not say where`);
  const ofLane = agenticJobsOf(run.jobs, lane);
  if (ofLane.length === 0) return unverified(`/use run ${run.id} has no job that is named after this lane`);
  const deployment = deploymentInJobNames(lane, row);
  const jobs = ofLane.filter((job) => job.deployment === deployment && job.concs.includes(conc));
  if (jobs.length === 0) return unverified(`/use run ${run.id} did not run this point`);

  // Rows that differ only in their recipe give their jobs one name. Then all of them must have succeeded.
  const twins = lane.rows.filter(
    (each) => each.concs.includes(conc) && deploymentInJobNames(lane, each) === deployment,
  );
  const failed = jobs.filter((job) => job.conclusion !== "success");
  if (failed.length === jobs.length) {
    return unverified(`its job in /use run ${run.id} did not succeed (${failed[0]?.conclusion ?? "unfinished"})`);
  }
  if (failed.length > 0 || jobs.length < twins.length) {
    return unverified(`several points share its job's name, and /use run ${run.id} did not measure them all`);
  }
  return success(jobs.length === 1 ? { job: jobs[0]?.id } : {});
}

export function unverified(reason: string): Failure {
  return failure(reason, "unmeasured");
}
