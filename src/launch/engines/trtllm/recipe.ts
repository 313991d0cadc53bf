import { LaneError } from "../../../model/errors.ts";
import type { Arg, Note } from "../../../model/launch.ts";
import { pythonStr } from "../../../upstream/python/text.ts";
import { mapAt } from "../../../upstream/recipe/values.ts";
import { LOCAL } from "../../placement/ports.ts";
import { oneOfEach, splitCommandLine } from "../../recipe/arguments.ts";
import { yamlText } from "../../recipe/file-text.ts";
import type { WorkerCommand, WorkerPlan } from "../../recipe/support.ts";
import { modeArgs, when } from "../../recipe/worker-flags.ts";
import { requestPlaneArgs, usesDynamo } from "../../routers/dynamo/workers.ts";
import { textOf } from "../flags.ts";

const SIZE_KEYS = ["tensor_parallel_size", "moe_expert_parallel_size", "pipeline_parallel_size"];
/** Grace and Vera hosts expose GPU memory as further NUMA nodes, which the launcher keeps host allocations off. */
const COHERENT_MEMORY = /^(gb\d|vr)/;

const MPI_NOTE: Note = {
  code: "mpi-launch",
  text: "A TensorRT-LLM worker on several nodes is one MPI job with a rank per GPU. Run its srun command once, in a Slurm allocation, and add your cluster's options for the container image and its mounts.",
};

export function trtllmWorker(plan: WorkerPlan): WorkerCommand {
  const { recipe, role, settings, nodes } = plan;
  if (settings.args.dwdp_config) throw new LaneError("TensorRT-LLM DWDP groups (dwdp_config) are not modelled");
  const name = `trtllm_config_${role}.yaml`;
  const defaults = recipe.schema === 2 ? { enable_iter_perf_stats: recipe.observability.enabled === true } : {};
  const program = usesDynamo(plan) ? ["python3", "-m", "dynamo.trtllm"] : ["trtllm-serve", plan.checkpoint];
  return {
    words: [...mpiLauncher(plan), ...memoryPolicy(plan), "trtllm-llmapi-launch", ...program],
    args: usesDynamo(plan) ? dynamoArgs(plan, name) : serveArgs(plan, name),
    env: launcherEnv(plan),
    bookkeeping: ["TRTLLM_EPLB_SHM_NAME"],
    files: [{ name, content: yamlText({ ...defaults, ...settings.args }) }],
    notes: nodes > 1 ? [MPI_NOTE] : [],
  };
}

function launcherEnv({ knobs, settings, sharesNode }: WorkerPlan): Record<string, string> {
  // Expert load balancers on one node must not open the same shared memory.
  const sharesMemory = sharesNode && Boolean(mapAt(settings.args, "moe_config").load_balancer);
  return {
    ...(knobs.numa_cpu_bind === true && { TLLM_NUMA_AWARE_WORKER_AFFINITY: "0" }),
    ...(sharesMemory && { TRTLLM_EPLB_SHM_NAME: `moe_shared_${LOCAL.port}` }),
  };
}

function mpiLauncher({ nodes, gpus }: WorkerPlan): string[] {
  if (nodes === 1) return ["mpirun", "-n", String(gpus), "--oversubscribe", "--allow-run-as-root", "--bind-to", "none"];
  return ["srun", "--mpi=pmix", `--nodes=${nodes}`, `--ntasks=${gpus}`, "--oversubscribe", "--cpu-bind=none"];
}

function memoryPolicy({ recipe, role, knobs }: WorkerPlan): string[] {
  const byDefault = role !== "agg" && COHERENT_MEMORY.test(recipe.resources.gpu_type ?? "");
  const applies = recipe.schema === 2 || role !== "agg";
  return applies && (knobs.numa_memory_bind ?? byDefault) === true ? ["numactl", "-m", "0,1"] : [];
}

function dynamoArgs(plan: WorkerPlan, config: string): Arg[] {
  const { knobs, recipe } = plan;
  const publishesMetrics = recipe.schema === 2 && knobs.publish_metrics !== false && !knobs.publish_events_and_metrics;
  return [
    ["--model-path", plan.checkpoint],
    ["--served-model-name", textOf(knobs.served_model_name) ?? plan.servedName],
    ...modeArgs(plan),
    ["--extra-engine-args", config],
    ...requestPlaneArgs(plan),
    ...when(knobs.publish_events_and_metrics, ["--publish-events-and-metrics"]),
    ...when(publishesMetrics, ["--publish-metrics"]),
  ];
}

function serveArgs({ settings, knobs }: WorkerPlan, config: string): Arg[] {
  const extra = splitCommandLine(settings.extra_args);
  if (extra.words.length > 0) throw new LaneError(`extra_args starts with ${extra.words[0]}, which is not a flag`);
  return oneOfEach([
    ["--host", "0.0.0.0"],
    ["--port", LOCAL.port],
    ...SIZE_KEYS.flatMap((key) => when(settings.args[key], [`--${key}`, pythonStr(settings.args[key])])),
    ["--config", config],
    ...when(knobs.served_model_name, ["--served_model_name", pythonStr(knobs.served_model_name)]),
    ...extra.args,
  ]);
}
