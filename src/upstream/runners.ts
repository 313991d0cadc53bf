import { LaneError } from "../model/errors.ts";
import type { DeclaredWorker } from "../model/page.ts";
import type { LaneConfig, Row, Tree } from "../model/upstream.ts";
import { layoutOf } from "./layout.ts";
import { pythonStr } from "./python/text.ts";
import { readYaml } from "./python/yaml.ts";
import { mapAt } from "./recipe/values.ts";

/** What `runners.yaml` says of a lane's runner label. Older layouts say less. */
export interface Cluster {
  id: string;
  runnerNames: string[];
  gpusPerNode?: number;
  dramMib?: number;
  /** The values of `@fabric.<name>`, lists joined with commas. */
  fabric: Record<string, string>;
  env: Record<string, string>;
}

/** Upstream counts no more of a node's memory than this. */
const MAX_DRAM_MIB = 2_861_022;
const UTILIZATION_SCALE = 1_000_000;

export async function readCluster(tree: Tree, lane: LaneConfig): Promise<Cluster> {
  const path = `${layoutOf(tree).configDir}/runners.yaml`;
  const runners = mapAt(tree.blobId(path) && (await readYaml(tree, path)));
  const id = lane.runner.replace(/^cluster:/, "");
  const facts = { ...mapAt(runners, "hardware", lane.runner), ...mapAt(runners, "clusters", id) };
  const launcher = mapAt(facts, "slurm", "srt-slurm");
  const names = mapAt(runners, "labels")[lane.runner] ?? runners[lane.runner];
  return {
    id,
    runnerNames: Array.isArray(names) ? names.map(pythonStr) : [],
    gpusPerNode: positive(facts["gpus-per-node"]),
    dramMib: positive(facts["available-cpu-dram-mib"]),
    fabric: asText(mapAt(launcher, "fabric")),
    env: asText({ ...mapAt(facts, "env"), ...mapAt(launcher, "env") }),
  };
}

/** The script that the workflow starts on a runner. */
export function launcherOf(runnerName: string): string {
  return `runners/launch_${runnerName.split("_")[0]}.sh`;
}

export function gpusOfWorker(worker: DeclaredWorker): number {
  return worker.gpusPerWorker ?? worker.tp * worker.pp * worker.pcp * (worker.dwdp ?? 1);
}

/** `TOTAL_CPU_DRAM_GB`: the share of a node's memory that a row may offload to. 0 where the row has no budget. */
export function dramBudgetGb({ id, gpusPerNode, dramMib }: Cluster, lane: LaneConfig, row: Row): number {
  const worker = row.declared.agg ?? row.declared.prefill;
  if (row.kvOffloading !== "dram" || row.dramUtilization === undefined || !worker) return 0;
  if (!gpusPerNode || !dramMib) throw new LaneError(`runners.yaml gives no memory size or GPU count for ${id}`);
  const gpus = lane.multinode ? Math.min(gpusOfWorker(worker), gpusPerNode) : gpusOfWorker(worker);
  const bytes = BigInt(Math.min(dramMib, MAX_DRAM_MIB)) * 1_048_576n;
  const share = BigInt(Math.round(row.dramUtilization * UTILIZATION_SCALE) * gpus);
  return Number((bytes * share) / BigInt(UTILIZATION_SCALE * gpusPerNode) / 1_000_000_000n);
}

function positive(value: unknown): number | undefined {
  return typeof value === "number" && Number.isInteger(value) && value > 0 ? value : undefined;
}

function asText(map: Record<string, unknown>): Record<string, string> {
  const set = Object.entries(map).filter(([, value]) => value !== null);
  return Object.fromEntries(set.map(([key, value]) => [key, [value].flat().map(pythonStr).join(",")]));
}
