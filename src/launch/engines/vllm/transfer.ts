import { flagValue } from "../../../model/args.ts";
import { LaneError } from "../../../model/errors.ts";
import { type JsonObject, jsonObjectText, parseJsonObject } from "../../../model/json-value.ts";
import type { Arg } from "../../../model/launch.ts";
import { isRecord } from "../../../model/same-data.ts";
import { pythonStr } from "../../../upstream/python/text.ts";
import type { Recipe } from "../../../upstream/recipe/schema.ts";
import { LOCAL } from "../../placement/ports.ts";
import { LMCACHE_PORT } from "../../recipe/service-kinds.ts";
import type { WorkerPlan } from "../../recipe/support.ts";
import { usesDynamo } from "../../routers/dynamo/workers.ts";
import { extraConfig, TRANSFER_FLAG } from "./connectors.ts";

/** Where MoRI-IO workers register with the router. */
export const DISCOVERY_PORT = 8200;
const MORI = "MoRIIOConnector";

/** The launcher's short names for connectors. */
const PRESETS = new Map<string, JsonObject>([
  ["nixl", { kv_connector: "NixlConnector", kv_role: "kv_both" }],
  ["lmcache", { kv_connector: "LMCacheConnectorV1", kv_role: "kv_both" }],
  [
    "lmcache-mp",
    {
      kv_connector: "LMCacheMPConnector",
      kv_connector_module_path: "lmcache.integration.vllm.lmcache_mp_connector",
      kv_role: "kv_both",
      kv_connector_extra_config: { "lmcache.mp.host": "tcp://localhost", "lmcache.mp.port": LMCACHE_PORT },
    },
  ],
  [
    "kvbm",
    {
      kv_connector: "DynamoConnector",
      kv_connector_module_path: "kvbm.vllm_integration.connector",
      kv_role: "kv_both",
    },
  ],
  ["moriio", { kv_connector: MORI }],
]);

/** A short name in lower case, or JSON. An aggregated `vllm serve` does not inherit the recipe's `engine.connector`. */
export function connectorOf(plan: WorkerPlan): string | undefined {
  const { connector: engineConnector = "nixl" } = plan.knobs;
  const inherits = usesDynamo(plan) || plan.role !== "agg";
  const connector = pythonStr(plan.settings.args.connector ?? (inherits ? engineConnector : null));
  if (/^(none|null|)$/i.test(connector)) return undefined;
  return parseJsonObject(connector) ? connector : connector.toLowerCase();
}

/** The worker's `--kv-transfer-config`: the recipe's own, or else its connector's. */
export function transferConfig(plan: WorkerPlan, stated: Arg[]): string | undefined {
  const connector = connectorOf(plan);
  const config = flagValue(stated, TRANSFER_FLAG) ?? (connector && presetText(connector, plan));
  if (connector !== "moriio") return config;
  if (usesDynamo(plan) || plan.role === "agg") {
    throw new LaneError("the moriio connector is modelled only for prefill and decode workers behind vllm-router");
  }
  const bound = jsonObjectText(withDiscovery(parseJsonObject(config) ?? {}, plan));
  if (bound.includes(`"${MORI}"`)) return bound;
  throw new LaneError(`the connector is moriio, but ${TRANSFER_FLAG} has no ${MORI}`);
}

function presetText(connector: string, plan: WorkerPlan): string {
  if (connector === "mooncake") return jsonObjectText({ kv_connector: "MooncakeConnector", kv_role: kvRole(plan) });
  const preset = PRESETS.get(connector);
  if (preset) return jsonObjectText(preset);
  if (parseJsonObject(connector)) return connector;
  throw new LaneError(`the vLLM connector ${connector} is not modelled`);
}

function kvRole({ role }: WorkerPlan): string {
  return { prefill: "kv_producer", decode: "kv_consumer", agg: "kv_both" }[role];
}

/** Gives the MoRI-IO connector, wherever it is nested, the addresses that it registers. */
function withDiscovery(config: JsonObject, plan: WorkerPlan): JsonObject {
  const extra = extraConfig(config);
  if (Array.isArray(extra.connectors)) {
    const connectors = extra.connectors.map((each) => (isRecord(each) ? withDiscovery(each, plan) : each));
    return { ...config, kv_connector_extra_config: { ...extra, connectors } };
  }
  if (config.kv_connector !== MORI) return config;
  return {
    ...config,
    kv_role: kvRole(plan),
    kv_connector_extra_config: {
      read_mode: true,
      ...extra,
      proxy_ip: "$HEAD_IP",
      proxy_ping_port: String(DISCOVERY_PORT),
      host_ip: "$NODE_IP",
      http_port: LOCAL.port,
      handshake_port: LOCAL.handshakePort,
      notify_port: LOCAL.notifyPort,
    },
  };
}

/** Only the launcher's short name for the connector puts the router into its Mooncake mode. */
export function transfersByMooncake({ roles: { prefill }, engine }: Recipe): boolean {
  const connector = prefill?.args.connector ?? (prefill?.engine ?? engine)?.connector;
  return Boolean(prefill?.workers) && String(connector).toLowerCase() === "mooncake";
}

export function usesNixl(args: Arg[]): boolean {
  return /nixl/i.test(flagValue(args, TRANSFER_FLAG) ?? "");
}

export function registersWithRouter(args: Arg[]): boolean {
  return flagValue(args, TRANSFER_FLAG)?.includes('"proxy_ping_port"') ?? false;
}
