import type { Role } from "../../../model/launch.ts";
import type { BuilderCommand, PresetEnv } from "./preset.ts";
import { allows, type BuilderScope, DISAGGREGATED } from "./scope.ts";
import { WIRED } from "./tokens.ts";

// The choices of the builder's "PD Connector" and "KV Offload" rows, from vllm-project/recipes.

interface PdConnector {
  /** Its name in `--kv-transfer-config`. */
  name: string;
  routers: string[];
  brands?: string[];
  env?: Partial<Record<Role, PresetEnv>>;
}

const SIDE_CHANNEL: PresetEnv = { VLLM_NIXL_SIDE_CHANNEL_HOST: WIRED, VLLM_NIXL_SIDE_CHANNEL_PORT: WIRED };

/** By their value in `select.pd_connector`. */
export const PD_CONNECTORS: Record<string, PdConnector> = {
  nixl: { name: "NixlConnector", routers: ["vllm", "dynamo"], env: { prefill: SIDE_CHANNEL, decode: SIDE_CHANNEL } },
  mooncake: {
    name: "MooncakeConnector",
    routers: ["vllm"],
    brands: ["nvidia"],
    env: { prefill: { VLLM_MOONCAKE_BOOTSTRAP_PORT: WIRED } },
  },
  moriio: { name: "MoRIIOConnector", routers: ["vllm"], brands: ["amd"] },
};

/** How a MoRI-IO worker and the builder's router find each other. The builder fills in `{port}`. */
export const MORIIO_WIRING: Record<string, string> = {
  proxy_ip: "$ROUTER_HOST",
  proxy_ping_port: "36367",
  http_port: "{port}",
};

interface KvOffload {
  name: string;
  extra?: object;
  env?: PresetEnv;
  /** The process that the builder shows beside the worker. */
  service?: string;
  isOffered(scope: BuilderScope, id: string): boolean;
}

const MOONCAKE_STORE: KvOffload = {
  name: "MooncakeStoreConnector",
  env: { MOONCAKE_CONFIG_PATH: "$MOONCAKE_CONFIG_PATH", PYTHONHASHSEED: "0" },
  service: "Mooncake master and config",
  isOffered: ({ recipe, gpu }, id) => recipe.kv_cache_strategy_hardware?.[id]?.[gpu.id] !== "unsupported",
};

function isSupported({ recipe, strategy }: BuilderScope, id: string): boolean {
  return strategy !== DISAGGREGATED && recipe.kv_offload_support?.[id] !== "unsupported";
}

/** By their value in `select.kv_offload`. */
export const KV_OFFLOADS: Record<string, KvOffload> = {
  simple: {
    name: "SimpleCPUOffloadConnector",
    extra: { cpu_bytes_to_use_per_rank: 236223201280, lazy_offload: false },
    isOffered: isSupported,
  },
  offloading_cpu: {
    name: "OffloadingConnector",
    extra: { cpu_bytes_to_use: 549755813888, blocks_per_chunk: 4 },
    isOffered: (scope, id) => isSupported(scope, id) && scope.recipe.kv_offload_support?.[id] === "verified",
  },
  lmcache: {
    name: "LMCacheMPConnector",
    extra: { "lmcache.mp.port": 5555, "lmcache.mp.mq_timeout": 300 },
    service: "LMCache server",
    isOffered: (scope, id) => isSupported(scope, id) && scope.strategy.startsWith("single_node_"),
  },
  kv_store_distributed_mooncake: MOONCAKE_STORE,
  kv_store_centralized_mooncake: MOONCAKE_STORE,
};

export function offersConnector({ routers, brands }: PdConnector, { gpu }: BuilderScope, router: string): boolean {
  return routers.includes(router) && allows(brands, gpu.brand);
}

/** What a KV offload adds. Its flag outranks a preset's `args`, and its variables yield to a preset's `env`. */
export function offloadLayer(scope: BuilderScope, id: string | false | undefined): BuilderCommand {
  const offload = id ? KV_OFFLOADS[id] : undefined;
  if (!id || !offload?.isOffered(scope, id)) return { args: [], env: {} };
  // The children of a pool's MultiConnector differ between revisions of the builder, so a preset restates them.
  const [name, extra] =
    scope.strategy === DISAGGREGATED ? ["MultiConnector", { connectors: [] }] : [offload.name, offload.extra];
  const config = { kv_connector: name, kv_role: "kv_both", kv_connector_extra_config: extra };
  return { args: ["--kv-transfer-config", JSON.stringify(config)], env: offload.env ?? {} };
}
