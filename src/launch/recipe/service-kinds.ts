import type { Arg } from "../../model/launch.ts";
import type { RecipeService } from "../../upstream/recipe/schema.ts";
import { MOONCAKE_PORTS } from "./mooncake.ts";

export const LMCACHE_PORT = 8750;
const LMCACHE_HTTP_PORT = 8751;

/** What the launcher supplies for one `type` of service. */
export interface ServiceKind {
  /** The `kind` of its process. */
  kind: string;
  words: string[];
  args: Arg[];
  node: NonNullable<RecipeService["placement"]["node"]>;
  start: NonNullable<RecipeService["start"]>;
  options?: string[];
}

export const SERVICE_KINDS = new Map<string, ServiceKind>([
  ["generic", { kind: "service", words: [], args: [], node: "head", start: "after_frontend" }],
  [
    "mooncake-master",
    {
      kind: "mooncake-master",
      words: ["mooncake_master"],
      args: [
        ["--port", String(MOONCAKE_PORTS.master)],
        ["--enable_http_metadata_server"],
        ["--http_metadata_server_port", String(MOONCAKE_PORTS.metadata)],
        ["--eviction_high_watermark_ratio", "0.9"],
        ["--default_kv_lease_ttl", "10000"],
        ["--rpc_thread_num", "16"],
        ["--enable_metric_reporting"],
        ["--metrics_port", String(MOONCAKE_PORTS.metrics)],
      ],
      node: "infra",
      start: "infra",
      options: ["store_config", "device_names_by_gpu"],
    },
  ],
  [
    "mooncake-store",
    {
      kind: "mooncake-store",
      words: ["python3", "-m", "mooncake.mooncake_store_service"],
      args: [],
      node: "workers",
      start: "before_workers",
    },
  ],
  [
    "lmcache-server",
    {
      kind: "lmcache",
      words: ["lmcache", "server"],
      args: [
        ["--host", "0.0.0.0"],
        ["--port", String(LMCACHE_PORT)],
        ["--http-host", "0.0.0.0"],
        ["--http-port", String(LMCACHE_HTTP_PORT)],
      ],
      node: "workers",
      start: "before_workers",
    },
  ],
]);

/** Dynamo's discovery services are built with it, and telemetry is no part of a launch. */
export const OTHER_SERVICES = /^(etcd|nats|otel-collector|.*-exporter)$/;
