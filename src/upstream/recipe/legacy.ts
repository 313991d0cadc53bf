import { mapAt } from "./values.ts";

type LegacyBlock = Record<string, unknown>;

/** Schema 1 calls the aggregated role `aggregated` in the engine's settings. */
const MODES = { prefill: "prefill", decode: "decode", agg: "aggregated" };

/** Rewrites a schema 1 recipe with the keys of schema 2. Keys that it does not know stay, for the schema to refuse. */
export function fromSchema1({ backend: _, infra, ...recipe }: LegacyBlock, backend: LegacyBlock): LegacyBlock {
  const resources = mapAt(recipe, "resources");
  const type = backend.type ?? "sglang";
  const { set_cuda_visible_devices, ...knobs } = without(backend, isRoleSetting);
  return {
    ...recipe,
    schema: 1,
    engine: { ...knobs, type, ...(set_cuda_visible_devices === true && { set_visible_devices: true }) },
    resources: without(resources, (key) => /^(gpus_per_)?(prefill|decode|agg)(_nodes|_workers)?$/.test(key)),
    roles: Object.fromEntries(
      Object.entries(MODES).map(([role, mode]) => [role, roleOf(role, mode, resources, { ...backend, type })]),
    ),
    frontend: frontendOf(mapAt(recipe, "frontend")),
    dynamo: dynamoOf(mapAt(recipe, "dynamo")),
    services: [...discoveryServices(mapAt(infra)), ...mooncakeServices(backend)],
  };
}

function isRoleSetting(key: string): boolean {
  return /_environment$|^(sglang|vllm|trtllm|kv_events)_config$|^mooncake_kv_store$/.test(key);
}

function without(map: LegacyBlock, isDropped: (key: string) => boolean): LegacyBlock {
  return Object.fromEntries(Object.entries(map).filter(([key]) => !isDropped(key)));
}

function roleOf(role: string, mode: string, resources: LegacyBlock, backend: LegacyBlock): LegacyBlock {
  const nodes = resources[`${role}_nodes`];
  const events = backend.kv_events_config;
  return {
    nodes: role === "decode" && nodes === 0 ? "colocate" : nodes,
    workers: resources[`${role}_workers`],
    gpus: resources[`gpus_per_${role}`],
    args: mapAt(backend, `${backend.type}_config`, mode),
    env: { ...mapAt(backend, `${mode}_environment`), ...mapAt(backend, "mooncake_kv_store", "env") },
    kv_events: events === true ? role !== "agg" : mapAt(events)[mode],
  };
}

function frontendOf({ dedicated_node, orchestrator_placement, ...frontend }: LegacyBlock): LegacyBlock {
  return {
    ...frontend,
    type: frontend.type === "sglang" ? "sglang-router" : frontend.type,
    placement: { node: dedicated_node === true ? "dedicated" : orchestrator_placement },
  };
}

function dynamoOf({ version, wheel, hash, cargo_patches, ...dynamo }: LegacyBlock): LegacyBlock {
  return { ...dynamo, source: { pypi: version, wheel, rev: hash, patches: cargo_patches } };
}

/** Schema 1 starts NATS whether or not a plane uses it. */
function discoveryServices({ etcd_nats_dedicated_node, nats_max_payload_mb }: LegacyBlock): LegacyBlock[] {
  const placement = { node: etcd_nats_dedicated_node === true ? "dedicated" : "infra" };
  return [
    { name: "etcd", type: "etcd", placement },
    { name: "nats", type: "nats", placement, options: { max_payload_mb: nats_max_payload_mb } },
  ];
}

function mooncakeServices(backend: LegacyBlock): LegacyBlock[] {
  if (!backend.mooncake_kv_store) return [];
  const { env: _, master_extra_args, store_config, ...rest } = mapAt(backend, "mooncake_kv_store");
  const type = "mooncake-master";
  return [{ ...rest, name: type, type, args: master_extra_args, options: { store_config } }];
}
