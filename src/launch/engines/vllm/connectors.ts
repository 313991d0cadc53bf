import { flagValue } from "../../../model/args.ts";
import { type JsonObject, jsonObjectText, parseJsonObject } from "../../../model/json-value.ts";
import type { Arg } from "../../../model/launch.ts";
import { isRecord } from "../../../model/same-data.ts";
import { Underivable } from "../../variants/support.ts";

export const TRANSFER_FLAG = "--kv-transfer-config";
const SPELLINGS = [TRANSFER_FLAG, "--kv_transfer_config"];

/** Connectors that are not listed carry prefill and decode transfer, or are unknown. */
export const CONNECTOR_TIERS: [connector: RegExp, tier: string][] = [
  [/^MooncakeStore/, "mooncake"],
  [/^LMCache/, "lmcache"],
  [/^SimpleCPUOffload/, "vllm-simple"],
  [/^Offloading/, "vllm-native"],
  [/^DynamoConnector$/, "kvbm"],
  [/^UMBP/i, "umbp"],
  [/^FlexKV/, "flexkv"],
];

export function isOffload(connector: JsonObject): boolean {
  return CONNECTOR_TIERS.some(([pattern]) => pattern.test(String(connector.kv_connector)));
}

export function extraConfig({ kv_connector_extra_config: extra }: JsonObject): JsonObject {
  return isRecord(extra) ? extra : {};
}

function flatten(config: JsonObject): JsonObject[] {
  const { connectors } = extraConfig(config);
  if (config.kv_connector !== "MultiConnector" || !Array.isArray(connectors)) return [config];
  const opened = connectors.filter(isRecord).flatMap(flatten);
  const { kv_load_failure_policy } = config;
  return kv_load_failure_policy ? opened.map((each) => ({ ...each, kv_load_failure_policy })) : opened;
}

/** A worker's connectors, with any MultiConnector opened. Each has the failure policy that applied to it. */
export function connectorsOf(args: Arg[]): JsonObject[] {
  const text = flagValue(args, ...SPELLINGS);
  const config = parseJsonObject(text);
  if (config) return flatten(config);
  if (text === undefined && !args.some(([flag]) => flag.startsWith(`${TRANSFER_FLAG}.`))) return [];
  throw new Underivable(`${TRANSFER_FLAG} is not one JSON object, so its connectors cannot be told apart.`);
}

function combine(connectors: JsonObject[]): JsonObject {
  const [first] = connectors;
  if (first && connectors.length === 1) return first;
  // The scheduler reads the policy for a failed load from the outermost connector only.
  const policy = connectors.find(isOffload)?.kv_load_failure_policy ?? first?.kv_load_failure_policy;
  return {
    kv_connector: "MultiConnector",
    kv_role: connectors.every(({ kv_role }) => kv_role === first?.kv_role) ? first?.kv_role : "kv_both",
    kv_load_failure_policy: policy,
    kv_connector_extra_config: { connectors },
  };
}

export function withConnectors(args: Arg[], connectors: JsonObject[]): Arg[] {
  const stated: Arg[] = connectors.length > 0 ? [[TRANSFER_FLAG, jsonObjectText(combine(connectors))]] : [];
  const index = args.findIndex(([flag]) => SPELLINGS.includes(flag));
  return index < 0 ? [...args, ...stated] : args.toSpliced(index, 1, ...stated);
}
