import { remember } from "../../model/collections.ts";
import { LaneError } from "../../model/errors.ts";
import type { Component, LaneConfig, Row, Tree } from "../../model/upstream.ts";
import { pythonStr } from "../../upstream/python/text.ts";
import { isMap, parsePythonYaml } from "../../upstream/python/yaml.ts";
import { type Cluster, dramBudgetGb, gpusOfWorker } from "../../upstream/runners.ts";
import type { Env } from "./job.ts";

export const JOB_WORKFLOW = ".github/workflows/benchmark-tmpl.yml";
export const SWEEP_WORKFLOW = ".github/workflows/run-sweep.yml";

/** What GitHub Actions gives every job at one commit. */
interface Workflow {
  env: Env;
  /** Early sweeps told every agentic job that it does not speculate, whatever its row said. */
  dropsSpecDecoding: boolean;
}

const DEFAULTS: Env = {
  RANDOM_RANGE_RATIO: "0.8",
  HF_HUB_CACHE: "/mnt/hf_hub_cache/",
  RESULT_DIR: "/workspace/results",
  PYTHONDONTWRITEBYTECODE: "1",
  PYTHONPYCACHEPREFIX: "/tmp/inferencex-pycache",
};

const workflowsByBlobs = new Map<string, Workflow>();
const envByText = new Map<string, Env>();

export async function readWorkflow(tree: Tree): Promise<Workflow> {
  const blobs = String([JOB_WORKFLOW, SWEEP_WORKFLOW].map((path) => tree.blobId(path)));
  const workflow = workflowsByBlobs.get(blobs) ?? (await parseWorkflow(tree));
  workflowsByBlobs.set(blobs, workflow);
  return workflow;
}

async function parseWorkflow(tree: Tree): Promise<Workflow> {
  const [job = "", sweep = ""] = await Promise.all(
    [JOB_WORKFLOW, SWEEP_WORKFLOW].map((path) => tree.blobId(path) && tree.read(path)),
  );
  const [head = ""] = job.split(/^jobs:/m);
  const agenticSweep = sweep.split(/^ {2,4}(?=[\w-]+:$)/m).find((block) => block.startsWith("sweep-agentic:"));
  return {
    env: { ...DEFAULTS, ...remember(envByText, head, () => declaredEnv(parsePythonYaml(head, JOB_WORKFLOW))) },
    dropsSpecDecoding: /spec-decoding: ['"]?none/.test(agenticSweep ?? ""),
  };
}

/** An expression stands for its default or fallback. Those that follow the point are set by `pointEnv`. */
function declaredEnv(workflow: unknown): Env {
  const at = (...keys: string[]): unknown => keys.reduce((map, key) => (isMap(map) ? map[key] : undefined), workflow);
  const text = (value: unknown): string => (typeof value === "boolean" ? String(value) : pythonStr(value ?? ""));

  function resolve(value: string): string {
    if (!value.includes("${{")) return value;
    const input = /^\$\{\{ *inputs\.([\w-]+) *\}\}$/.exec(value)?.[1];
    // YAML 1.1 reads the key `on` as true.
    const triggers = ["true", "True", "on"].find((key) => at(key)) ?? "on";
    if (input) return text(at(triggers, "workflow_call", "inputs", input, "default"));
    return /\|\| '([^']*)' *\}\}$/.exec(value)?.[1] ?? "";
  }

  const env = at("env");
  return Object.fromEntries(Object.entries(isMap(env) ? env : {}).map(([name, value]) => [name, resolve(text(value))]));
}

/** The environment in which the workflow starts the launcher for one point. */
export function pointEnv(workflow: Workflow, cluster: Cluster, lane: LaneConfig, row: Row, conc: number): Env {
  const worker = row.declared.agg;
  if (!worker) throw new LaneError(`row ${row.index} of a single-node lane has prefill and decode workers`);
  const env = {
    ...workflow.env,
    MODEL: lane.checkpoint,
    MODEL_PREFIX: lane.modelPrefix,
    IMAGE: lane.image,
    FRAMEWORK: lane.framework,
    PRECISION: lane.precision,
    RUNNER_TYPE: lane.runner,
    // Launchers read the model's prefix from this name; the rest only names result files.
    EXP_NAME: `${lane.modelPrefix}_mirror`,
    RESULT_FILENAME: `${lane.modelPrefix}_mirror`,
    TP: worker.tp,
    EP_SIZE: worker.ep,
    PP_SIZE: worker.pp,
    DCP_SIZE: worker.dcp,
    PCP_SIZE: worker.pcp,
    DP_ATTENTION: worker.dpAttention,
    GPU_COUNT: gpusOfWorker(worker),
    CONC: conc,
    SPEC_DECODING: workflow.dropsSpecDecoding && !row.sequence ? "none" : row.specDecoding,
    ROUTER_METADATA: metadata(row.router),
    DISAGG: false,
    RUN_EVAL: false,
    EVAL_ONLY: false,
    IS_MULTINODE: false,
    ...(row.sequence ? sequenceEnv(workflow, row.sequence) : agenticEnv(workflow, cluster, lane, row)),
  };
  return Object.fromEntries(Object.entries(env).map(([name, value]) => [name, String(value)]));
}

function sequenceEnv(workflow: Workflow, { isl, osl }: { isl: number; osl: number }): Record<string, string | number> {
  return {
    IS_AGENTIC: 0,
    SCENARIO_TYPE: "fixed-seq-len",
    // The workflow's own fallback names the folder of these scripts, which has moved.
    SCENARIO_SUBDIR: workflow.env.SCENARIO_SUBDIR ?? "",
    ISL: isl,
    OSL: osl,
    MAX_MODEL_LEN: isl + osl + 256,
  };
}

function agenticEnv(workflow: Workflow, cluster: Cluster, lane: LaneConfig, row: Row): Record<string, string | number> {
  const common = {
    IS_AGENTIC: 1,
    SCENARIO_TYPE: "agentic-coding",
    SCENARIO_SUBDIR: "agentic/",
    ISL: 0,
    OSL: 0,
    MAX_MODEL_LEN: 0,
  };
  if (row.legacyOffloading || "OFFLOADING" in workflow.env) {
    const budget = workflow.env.TOTAL_CPU_DRAM_GB || 600;
    return { ...common, OFFLOADING: row.kvOffloading, TOTAL_CPU_DRAM_GB: budget, DURATION: row.duration ?? 1800 };
  }
  return {
    ...common,
    KV_OFFLOADING: row.kvOffloading,
    KV_OFFLOAD_BACKEND: row.kvBackend?.name ?? "",
    KV_OFFLOAD_BACKEND_METADATA: metadata(row.kvBackend),
    TOTAL_CPU_DRAM_GB: dramBudgetGb(cluster, lane, row),
    DURATION: row.duration ?? 3600,
  };
}

function metadata(component: Component | undefined): string {
  return component ? JSON.stringify(component, undefined, 2) : "";
}
