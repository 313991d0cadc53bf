import type { Role } from "../../../model/launch.ts";
import { PD_CONNECTORS } from "./connectors.ts";
import type { BuilderCommand, Choices, PresetEnv } from "./preset.ts";
import { type BuilderScope, DISAGGREGATED } from "./scope.ts";
import { WIRED } from "./tokens.ts";

// What the builder's own strategies add to a command. They live in vllm-project/recipes, so a checkout of vLLM
// does not hold them.

export const ADDRESS_FLAGS = ["--host", "--port"];

const EXPERTS = "--enable-expert-parallel";
const ACROSS_NODES: PresetEnv = { GLOO_SOCKET_IFNAME: WIRED, NCCL_SOCKET_IFNAME: WIRED };
const PREFILL_ENV: PresetEnv = {
  NCCL_CUMEM_ENABLE: "1",
  NCCL_MNNVL_ENABLE: "1",
  NCCL_NVLS_ENABLE: "1",
  UCX_NET_DEVICES: "all",
};
const DYNAMO_ENV: PresetEnv = { ETCD_ENDPOINTS: WIRED, DYN_NAMESPACE: WIRED, DYN_REQUEST_PLANE: "tcp" };

function rendezvous(nodes: number): string[] {
  return nodes > 1 ? ["--nnodes", String(nodes), "--node-rank", WIRED, "--master-addr", WIRED] : [];
}

function dataRanks(nodes: number, perNode: number): string[] {
  return [
    ...["--data-parallel-size", String(nodes * perNode), "--data-parallel-size-local", String(perNode)],
    ...["--data-parallel-start-rank", WIRED, "--data-parallel-address", WIRED, EXPERTS],
    ...(nodes > 1 ? ["--data-parallel-hybrid-lb"] : []),
  ];
}

function aggregatedArgs({ strategy, gpu }: BuilderScope, { tp, select }: Choices): string[] {
  const nodes = select?.nodes ?? 1;
  if (strategy === "single_node_dep") return [EXPERTS, "--data-parallel-size", String(gpu.gpus)];
  if (strategy === "multi_node_dep") return dataRanks(nodes, gpu.gpus);
  if (strategy === "multi_node_tp_pp") {
    return [
      "--tensor-parallel-size",
      String(gpu.gpus),
      "--pipeline-parallel-size",
      String(nodes),
      ...rendezvous(nodes),
    ];
  }
  const experts = strategy.endsWith("_tep") ? [EXPERTS] : [];
  return [...experts, "--tensor-parallel-size", String(tp ?? nodes * gpu.gpus), ...rendezvous(nodes)];
}

/** The builder counts each node's first rank from this, whatever a preset states. */
export function ranksPerPoolNode({ recipe, gpu }: BuilderScope, role: "prefill" | "decode"): number {
  return Math.max(1, Math.floor(gpu.gpus / (recipe.strategy_overrides?.[DISAGGREGATED]?.[role]?.tp ?? 1)));
}

function poolArgs(scope: BuilderScope, role: "prefill" | "decode", { roles }: Choices): string[] {
  const { nodes = 1, parallelism } = roles?.[role] ?? {};
  const { tp, parallel_flag = "--tensor-parallel-size" } =
    scope.recipe.strategy_overrides?.[DISAGGREGATED]?.[role] ?? {};
  if (parallelism !== "dep") {
    const experts = parallelism === "tep" ? [EXPERTS] : [];
    return [parallel_flag, String(nodes * scope.gpu.gpus), ...experts, ...rendezvous(nodes)];
  }
  const tensor = tp === undefined ? [] : ["--tensor-parallel-size", String(tp)];
  return [...tensor, ...dataRanks(nodes, ranksPerPoolNode(scope, role)), "--data-parallel-rpc-port", WIRED];
}

export function strategyLayer(scope: BuilderScope, choices: Choices, role: Role): BuilderCommand {
  if (role === "agg") return { args: aggregatedArgs(scope, choices), env: choices.select?.nodes ? ACROSS_NODES : {} };
  const isDynamo = choices.select?.pd_router === "dynamo";
  return {
    args: [
      ...(isDynamo ? ["--disaggregation-mode", role] : ["--port", WIRED]),
      // Its value differs between revisions of the builder, so a preset always restates it.
      ...["--kv-transfer-config", "<connector>"],
      ...(role === "decode" ? ["--compilation-config", '{"cudagraph_mode":"FULL_DECODE_ONLY"}'] : []),
      ...poolArgs(scope, role, choices),
    ],
    env: {
      ...(role === "prefill" && PREFILL_ENV),
      ...(isDynamo && DYNAMO_ENV),
      CUDA_VISIBLE_DEVICES: WIRED,
      ...PD_CONNECTORS[choices.select?.pd_connector ?? "nixl"]?.env?.[role],
      ...((choices.roles?.[role]?.nodes ?? 1) > 1 && ACROSS_NODES),
    },
  };
}

/** Variables that the builder drops from the pools of any machine but an NVLink tray. */
export function droppedVariables({ strategy, gpu }: BuilderScope): string[] {
  const isTray = ["gb200", "gb300"].includes(gpu.id);
  return strategy === DISAGGREGATED && !isTray ? [...Object.keys(PREFILL_ENV), "VLLM_USE_NCCL_SYMM_MEM"] : [];
}
