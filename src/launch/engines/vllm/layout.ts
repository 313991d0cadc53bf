import { hasFlag } from "../../../model/args.ts";
import { LaneError } from "../../../model/errors.ts";
import type { Arg, Note, Process } from "../../../model/launch.ts";
import { asLocalRanks } from "../../placement/places.ts";
import { LOCAL } from "../../placement/ports.ts";
import { headAddress } from "../../placement.ts";
import type { WorkerCommand, WorkerPlan } from "../../recipe/support.ts";
import { usesDynamo } from "../../routers/dynamo/workers.ts";
import { sizeFlag, withHyphens } from "../flags.ts";

/** How the processes of one worker find each other. */
export interface RankLayout extends Pick<WorkerCommand, "args" | "preamble" | "otherRanks" | "placement" | "notes"> {
  /** Flags of the recipe that the launcher drops. */
  replaces: string[];
}

interface ParallelSizes {
  tensor: number;
  data: number;
  pipeline: number;
  prefillContext: number;
  decodeContext: number;
}

const RANK_FLAGS = ["--headless", "--master-addr", "--nnodes", "--node-rank"];
const DATA_FLAGS = ["size-local", "start-rank", "hybrid-lb", "address", "rpc-port"].map(
  (name) => `--data-parallel-${name}`,
);

const REPLICA_NOTE: Note = {
  code: "launcher-version",
  text: "The recipe does not say how its data-parallel ranks were started, and srt-slurm releases differ. This is one process per rank; the serving flags are the recipe's.",
};

export function parallelSizes(written: Arg[]): ParallelSizes {
  const args = withHyphens(written);
  return {
    tensor: sizeFlag(args, "--tensor-parallel-size", "-tp"),
    data: sizeFlag(args, "--data-parallel-size", "-dp"),
    pipeline: sizeFlag(args, "--pipeline-parallel-size", "-pp"),
    prefillContext: sizeFlag(args, "--prefill-context-parallel-size", "-pcp"),
    decodeContext: sizeFlag(args, "--decode-context-parallel-size", "-dcp"),
  };
}

/** With hybrid load balancing, every node of a worker serves its own ranks. */
export function servingUrls({ args, nodes = 1 }: Process, headUrl: string): string[] {
  const length = hasFlag(args, "--data-parallel-hybrid-lb") ? nodes : 1;
  return Array.from({ length }, (_, node) => (node === 0 ? headUrl : headUrl.replace("_HEAD_IP", `_NODE_${node}_IP`)));
}

export function rankLayoutOf(plan: WorkerPlan, stated: Arg[]): RankLayout {
  const { recipe, role, nodes, gpus } = plan;
  const { tensor, data, pipeline, prefillContext } = parallelSizes(stated);
  // Schema 1 launchers took even a data size of 1 for data parallelism.
  const isDataParallel = recipe.schema === 1 ? hasFlag(stated, "--data-parallel-size") : data > 1;
  const isLaidOut = usesDynamo(plan) || (recipe.frontend.type === "vllm-router" && nodes > 1);
  if (!isDataParallel || !isLaidOut) return acrossNodes(plan, stated);

  const replica = tensor * pipeline * prefillContext;
  if (replica * data !== gpus) {
    throw new LaneError(`the ${role} worker's parallel sizes need ${replica * data} GPUs, but it has ${gpus}`);
  }
  const perNode = gpus / nodes / replica;
  if (launchMode(plan) === "per_gpu") return processPerReplica(plan, perNode, replica);
  if (perNode >= 1) return processPerNode(plan, perNode);
  const spanning = acrossNodes(plan, stated);
  return { ...spanning, args: [...spanning.args, ...coordinator(plan)], replaces: [...RANK_FLAGS, ...DATA_FLAGS] };
}

function launchMode({ knobs, recipe }: WorkerPlan): unknown {
  return knobs.dp_launch_mode ?? (recipe.schema === 1 ? "per_gpu" : "per_node");
}

/** One engine, whose first node serves. */
function acrossNodes(plan: WorkerPlan, stated: Arg[]): RankLayout {
  if (plan.nodes === 1) return { args: [], replaces: RANK_FLAGS };
  const serving = usesDynamo(plan) ? [] : ["--host", "--port", "--api-server-count"];
  return {
    args: [
      ["--master-addr", headAddress(plan.role)],
      ["--nnodes", String(plan.nodes)],
      ["--node-rank", "$NODE_RANK"],
    ],
    otherRanks: {
      add: [["--headless"]],
      drop: serving.filter((flag) => flag !== "--api-server-count" || hasFlag(stated, flag)),
    },
    replaces: RANK_FLAGS,
  };
}

/** Every node serves its own data-parallel ranks. */
function processPerNode(plan: WorkerPlan, localRanks: number): RankLayout {
  const isSpread = plan.nodes > 1;
  return {
    args: [
      ["--data-parallel-size-local", String(wholeRanks(plan, localRanks))],
      ["--data-parallel-start-rank", isSpread ? "$LOCAL_START_RANK" : "0"],
      ...coordinator(plan),
      ["--data-parallel-hybrid-lb"],
    ],
    ...(isSpread && { preamble: [`LOCAL_START_RANK=$((${localRanks} * $NODE_RANK))`] }),
    replaces: [...RANK_FLAGS, ...DATA_FLAGS],
  };
}

/** Every data-parallel rank is a process of its own. */
function processPerReplica(plan: WorkerPlan, localRanks: number, replica: number): RankLayout {
  if (!usesDynamo(plan) || plan.sharesNode || localRanks < 1) {
    throw new LaneError("dp_launch_mode per_gpu is modelled only under Dynamo, for ranks that fit an unshared node");
  }
  const notes = plan.recipe.schema === 1 && replica > 1 ? [REPLICA_NOTE] : [];
  const layout = { notes, replaces: ["--data-parallel-rpc-port"] };
  if (wholeRanks(plan, localRanks) === 1) {
    return { ...layout, args: [["--data-parallel-rank", plan.nodes > 1 ? "$NODE_RANK" : "0"], ...coordinator(plan)] };
  }
  const firstRank = plan.nodes > 1 ? `${localRanks} * $NODE_RANK + ` : "";
  const devices = Array.from({ length: replica }, (_, gpu) => `$((${replica} * $LOCAL_DP_RANK + ${gpu}))`);
  return {
    ...layout,
    args: [["--data-parallel-rank", "$LOCAL_DATA_RANK"], ...coordinator(plan)],
    preamble: [
      `LOCAL_DATA_RANK=$((${firstRank}$LOCAL_DP_RANK))`,
      `export CUDA_VISIBLE_DEVICES=${replica === 1 ? "$LOCAL_DP_RANK" : devices.join()}`,
    ],
    placement: asLocalRanks(localRanks),
  };
}

function coordinator({ role }: WorkerPlan): Arg[] {
  return [
    ["--data-parallel-address", headAddress(role)],
    ["--data-parallel-rpc-port", LOCAL.rpcPort],
  ];
}

function wholeRanks({ role }: WorkerPlan, localRanks: number): number {
  if (Number.isInteger(localRanks)) return localRanks;
  throw new LaneError(`the ${role} worker's data-parallel ranks do not divide its nodes evenly`);
}
