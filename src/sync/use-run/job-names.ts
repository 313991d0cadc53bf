// A sweep names each job after its point, as in benchmark-tmpl.yml and benchmark-multinode-tmpl.yml:
//   agentic / / p3 | MODEL fp4 cluster:ID sgl TP8/EP8/DPA mtp dram KV offload hicache c64
//   multi-node agentic / / p3 | MODEL fp4 cluster:ID dyn-sgl 2P (TP4) x 1D (TP16/EP16/DPA) mtp c256x512
import type { DeclaredWorker } from "../../model/page.ts";
import type { LaneConfig, Row } from "../../model/upstream.ts";
import type { Job } from "../../sources/github.ts";

const FRAMEWORKS = new Map([
  ["sgl", "sglang"],
  ["dyn-sgl", "dynamo-sglang"],
  ["sgl-disagg", "sglang-disagg"],
]);

/** Ends at the concurrencies, so an accuracy job, which goes on with `| eval`, never matches. */
const POINT = /(?:^| )(\S+ \S+ \S+) (\S+) ((?:\d+P \(|\(?TP\d).*) (?:conc=|c=|c)(\d+(?:x\d+)*)$/;

export interface BenchmarkJob extends Job {
  /** A sweep's first job is its canary, which may be of either scenario. */
  scenario: "agentic" | "canary" | "other";
  lane: string;
  deployment: string;
  concs: number[];
}

function scenarioOf({ name }: Job): BenchmarkJob["scenario"] {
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
export function benchmarkJobOf(job: Job): BenchmarkJob | undefined {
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
export function tellNothing(jobs: Job[]): boolean {
  if (jobs.some(benchmarkJobOf)) return false;
  const agentic = jobs.filter((job) => scenarioOf(job) === "agentic");
  if (agentic.length > 0) return agentic.some((job) => job.conclusion === "success");
  return jobs.every((job) => job.conclusion !== "skipped");
}

export function laneInJobNames({ modelPrefix, precision, runner, framework }: LaneConfig): string {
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

export function deploymentInJobNames(lane: LaneConfig, row: Row): string {
  const offload = row.kvOffloading === "none" ? undefined : `${row.kvOffloading} KV offload`;
  return [topologyName(lane, row), row.specDecoding, offload, row.kvBackend?.name]
    .filter((part) => part && part !== "none" && part !== "default")
    .join(" ");
}
