// A sweep names each job after its point, as in benchmark-tmpl.yml and benchmark-multinode-tmpl.yml:
//   agentic / / p3 | MODEL fp4 cluster:ID sgl TP8/EP8/DPA mtp dram KV offload hicache c64
//   multi-node agentic / / p3 | MODEL fp4 cluster:ID dyn-sgl 2P (TP4) x 1D (TP16/EP16/DPA) mtp c256x512

import { ENGINES } from "../../launch/engines/index.ts";
import { pointCount } from "../../model/lanes.ts";
import type { DeclaredWorker } from "../../model/page.ts";
import { type Failure, failure, type Result, success } from "../../model/result.ts";
import type { LaneConfig, Row } from "../../model/upstream.ts";
import type { WorkflowJob } from "../../sources/github.ts";

const FRAMEWORKS = new Map(ENGINES.flatMap(({ abbreviations = {} }) => Object.entries(abbreviations)));

/** Ends at the concurrencies, so an accuracy job, which goes on with `| eval`, never matches. */
const POINT = /(?:^| )(\S+ \S+ \S+) (\S+) ((?:\d+P \(|\(?TP\d).*) (?:conc=|c=|c)(\d+(?:x\d+)*)$/;

const CUT_POINT = /(?:^| )(\S+ \S+ \S+) (\S+) ((?:\d+P \(|\(?TP\d).*)\.\.\.$/;

export interface BenchmarkJob extends WorkflowJob {
  /** A sweep's first job is its canary, which may be of either scenario. */
  scenario: "agentic" | "canary" | "other";
  lane: string;
  deployment: string;
  concs: number[];
  /** GitHub cut its name, so `deployment` is only the start of the deployment and concurrencies. */
  isCut?: boolean;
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
  const isCut = ownName.endsWith("...");
  const [, setting, framework = "", deployment, concs] = (isCut ? CUT_POINT : POINT).exec(ownName) ?? [];
  if (!deployment) return undefined;
  return {
    ...job,
    scenario: scenarioOf(job),
    lane: `${setting} ${FRAMEWORKS.get(framework) ?? framework}`,
    deployment: modernised(deployment),
    concs: concs?.split("x").map(Number) ?? [],
    isCut,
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
  jobs: BenchmarkJob[];
}

/** A canary's name does not give its scenario, so it counts only where nothing suggests another than AgentX. */
function agenticJobsOf(jobs: BenchmarkJob[], lane: LaneConfig): BenchmarkJob[] {
  const named = jobs.filter((job) => job.lane === laneInJobNames(lane));
  const scenarios = new Set(named.map((job) => job.scenario));
  const hasOnePoint = pointCount(lane.rows) === 1;
  const isCanaryAgentic = !scenarios.has("other") && (scenarios.has("agentic") || hasOnePoint);
  return named.filter(
    ({ scenario, deployment }) =>
      scenario === "agentic" || (scenario === "canary" && (isCanaryAgentic || deployment.includes("KV offload"))),
  );
}

function mayHaveRun(job: BenchmarkJob, lane: LaneConfig, row: Row, conc: number): boolean {
  const deployment = deploymentInJobNames(lane, row);
  if (!job.isCut) return job.deployment === deployment && job.concs.includes(conc);
  const names = [
    `${deployment} c${conc}`,
    ...(row.concs.includes(conc) ? [`${deployment} c${row.concs.join("x")}`] : []),
  ];
  return names.some((name) => name.startsWith(job.deployment));
}

/** A name that shows the start of a list of concurrencies is that of a job for the whole row. */
function isCutBeforeList({ isCut = false, deployment }: BenchmarkJob): boolean {
  return isCut && !/ c\d+x[\dx]*$/.test(deployment);
}

/**
 * Whether the run measured a point, given by the lane at the run's commit. The point's own job decides, since a
 * sweep can succeed after running other lanes, or some concurrencies only. `others` are the other lanes of the sweep.
 */
export function useRunVerdict(
  run: Sweep,
  lane: LaneConfig,
  row: Row,
  conc: number,
  others: LaneConfig[] = [],
): Result<{ job?: string }> {
  const ofLane = agenticJobsOf(run.jobs, lane);
  if (ofLane.length === 0) return unverified(`/use run ${run.id} has no job that is named after this lane`);
  const jobs = ofLane.filter((job) => mayHaveRun(job, lane, row, conc));
  if (jobs.length === 0) return unverified(`/use run ${run.id} did not run this point`);

  // Rows that differ only in their recipe or their key give their jobs one name, and so may points whose names were
  // cut. Then there must be a job for each, and all must have succeeded.
  const namesakes = [lane, ...others.filter((other) => laneInJobNames(other) === laneInJobNames(lane))];
  const twins = namesakes.flatMap((namesake) =>
    namesake.rows.flatMap((each) =>
      each.concs.filter((other) =>
        jobs.some((job) => (other === conc || isCutBeforeList(job)) && mayHaveRun(job, namesake, each, other)),
      ),
    ),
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
