// An invented upstream with one script lane.
import { dirname, join } from "node:path";
import { engineFor } from "../../../src/launch/engines/index.ts";
import { createPool, defaultPoolOptions } from "../../../src/launch/script/pool.ts";
import { renderScriptLane } from "../../../src/launch/script/render.ts";
import { packagedPath } from "../../../src/sources/installation.ts";
import { loadPipeline } from "../../../src/workspace/pipeline.ts";
import { memoryTree } from "../../support/memory-tree.ts";

export const SCRIPT = "benchmarks/single_node/agentic/heron_fp4_b300.sh";
export const LAUNCHER = "runners/launch_b300-lab.sh";
export const LIBRARY = "benchmarks/benchmark_lib.sh";
export const BENCHMARK = 'build_replay_cmd "$RESULT_DIR"\nrun_agentic_replay_and_write_outputs "$RESULT_DIR"';
export const SERVE = 'python3 -m sglang.launch_server --model-path "$MODEL_PATH" --port "$PORT" --tp "$TP"';

const cli = process.env.AGENTX_MIRROR_CLI ?? packagedPath("dist", "cli.js");
export const poolOptions = { ...defaultPoolOptions(join(dirname(cli), "shell-worker.js")), size: 1 };
const pool = createPool(poolOptions);
const pipeline = loadPipeline();

export function launcherWith(lines = "", script = SCRIPT) {
  return `export MODEL_PATH=/scratch/models/staged
${lines}
JOB=$(salloc --no-shell 2>&1 | sed 's/.* //')
srun --jobid="$JOB" --container-image=x.sqsh --container-workdir=/workspace/ --export=ALL,PORT=4$JOB bash ${script}`;
}

export function aRow(overrides = {}) {
  const agg = { workers: 1, tp: 4, ep: 1, dpAttention: false, pp: 1, dcp: 1, pcp: 1 };
  const offload = { kvOffloading: "none", legacyOffloading: false };
  return { index: 0, concs: [4], declared: { agg }, specDecoding: "none", settings: {}, ...offload, ...overrides };
}

export function aLaneConfig(overrides = {}) {
  return {
    key: "heron-fp4-b300",
    masterConfig: "configs/nvidia-master.yaml",
    vendor: "nvidia",
    image: "acme/engine:v1",
    checkpoint: "acme/Heron-FP4",
    modelPrefix: "heron",
    precision: "fp4",
    framework: "sglang",
    runner: "cluster:b300-lab",
    hardware: "b300",
    multinode: false,
    disagg: false,
    rows: [aRow()],
    ...overrides,
  };
}

export function treeWith(files) {
  const all = {
    "configs/nvidia-master.yaml": "{}",
    "configs/runners.yaml": `labels:
  cluster:b300-lab: [b300-lab_0]
hardware:
  cluster:b300-lab: {available-cpu-dram-mib: 2_000_000, gpus-per-node: 8}`,
    [LAUNCHER]: launcherWith(),
    ...files,
  };
  return memoryTree(Object.fromEntries(Object.entries(all).filter(([, text]) => text !== undefined)));
}

/** Renders a lane whose script is `body`, followed by the benchmark. */
export function render(body, { files = {}, lane = {}, evaluate = pool, tree = undefined, budget = undefined } = {}) {
  const config = aLaneConfig(lane);
  const upstream = tree ?? treeWith({ [SCRIPT]: `${body}\n${BENCHMARK}\n`, ...files });
  return renderScriptLane(upstream, config, engineFor(config.framework), pipeline, budget, evaluate);
}

export async function launchOf(body, options = {}) {
  const [point] = await render(body, options);
  return point.launch;
}

export async function workerOf(body, options = {}) {
  return (await launchOf(body, options)).processes.find(({ kind }) => kind === "worker");
}

export function flagOf(process, flag) {
  return process.args.find(([name]) => name === flag)?.[1];
}
