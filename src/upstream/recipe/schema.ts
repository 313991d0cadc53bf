import * as z from "zod";
import { pythonStr } from "../python/text.ts";
import { isMap } from "../python/yaml.ts";

/** Far above any rack, and low enough that placing every worker is instant. */
const MAX_COUNT = 4096;

/** Unknown keys fail, unless they are declared harmless: one could change the launch. A null counts as absent. */
function section<Shape extends z.ZodRawShape>(shape: Shape) {
  return z.preprocess(withoutNullEntries, z.strictObject(shape));
}

function withoutNullEntries(value: unknown): unknown {
  return isMap(value) ? Object.fromEntries(Object.entries(value).filter(([, each]) => each !== null)) : value;
}

const count = z.int().min(0).max(MAX_COUNT);
const word = z.union([z.string(), z.number().transform(pythonStr)]);
const words = z.array(word).default([]);
const values = z.custom<Record<string, unknown>>(isMap, "expected a map");
const env = z.preprocess(withoutNullEntries, z.record(z.string(), word)).default({});

const engine = z.preprocess(
  (value) => (typeof value === "string" ? { type: value } : value),
  z.looseObject({ type: z.string() }),
);

const role = section({
  nodes: z.union([count, z.literal("colocate")]).optional(),
  workers: count.optional(),
  gpus: count.optional(),
  gpu_indices: z.union([z.array(z.array(count)), z.array(count).transform((one) => [one])]).optional(),
  engine: engine.optional(),
  container: z.string().optional(),
  args: values.default({}),
  extra_args: words,
  env,
  kv_events: z.union([z.boolean(), values]).default(false),
  sidecar: z.boolean().default(false),
  numa_cpu_bind: z.boolean().optional(),
  numa_memory_bind: z.union([z.boolean(), z.string()]).optional(),
});

const frontend = section({
  type: z.string().default("dynamo"),
  args: values.default({}),
  env,
  container_image: z.string().optional(),
  placement: section({ node: z.enum(["head", "first_decode", "dedicated"]).default("head") }).prefault({}),
  numa_bind: z.boolean().default(false),
  enable_multiple_frontends: z.boolean().default(true),
  num_additional_frontends: count.default(9),
  nginx_container: z.string().optional(),
  nginx_raise_ulimit: z.boolean().default(false),
  nginx_session_affinity: z.boolean().default(false),
  nginx_session_affinity_header: z
    .string()
    .regex(/^[\w-]+$/)
    .default("X-Dynamo-Session-ID"),
  nginx_keepalive_timeout: word.pipe(z.string().regex(/^\w+$/)).default("600s"),
  worker_selection: values.optional(),
  ctx_router: values.optional(),
  gen_router: values.optional(),
  server_config_extra: values.optional(),
});

const dynamo = section({
  install: z.boolean().default(true),
  top_of_tree: z.boolean().default(false),
  source: section({
    pypi: word.optional(),
    wheel: word.optional(),
    git: z.string().optional(),
    rev: word.optional(),
    sha: word.optional(),
    patches: words,
  }).prefault({}),
  request_plane: z.enum(["tcp", "nats", "http"]).default("tcp"),
  event_plane: z.enum(["nats", "zmq"]).optional(),
  sidecar: z.boolean().default(false),
  sidecar_binary: z.string().optional(),
  sidecar_args: words,
});

export const serviceSchema = section({
  name: z.string(),
  type: z.string().default("generic"),
  enabled: z.boolean().default(true),
  command: words,
  args: words,
  env,
  container: z.string().optional(),
  preamble: z.string().optional(),
  placement: section({
    node: z.enum(["head", "infra", "dedicated", "prefill", "decode", "agg", "workers", "compute", "all"]).optional(),
    per: z.literal("node").optional(),
  }).prefault({}),
  start: z.enum(["infra", "before_workers", "after_frontend"]).optional(),
  inherit_discovery_env: z.boolean().default(true),
  options: values.default({}),
});

/** An srt-slurm recipe of schema 2, with the launcher's defaults. */
export const recipeSchema = section({
  schema: z.literal([1, 2]),
  model: z.looseObject({ path: z.string().optional(), container: z.string().optional() }).prefault({}),
  identity: z.looseObject({ model: z.looseObject({ revision: word.nullish() }).nullish() }).prefault({}),
  resources: section({
    gpu_type: z.string().optional(),
    gpus_per_node: count.min(1).optional(),
    spread_workers: z.boolean().default(false),
  }).prefault({}),
  engine: engine.optional(),
  roles: section({ prefill: role.optional(), decode: role.optional(), agg: role.optional() }),
  frontend: frontend.prefault({}),
  dynamo: dynamo.prefault({}),
  services: z.array(serviceSchema).max(256).default([]),
  environment: env,
  setup_script: z.string().optional(),
  host_setup: z.looseObject({ commands: words }).prefault({}),
  health_check: z
    .looseObject({ max_attempts: z.number().default(180), interval_seconds: z.number().default(10) })
    .prefault({}),
  observability: z.looseObject({ enabled: z.boolean().nullish() }).prefault({}),
  profiling: z.looseObject({ type: z.string().default("none") }).prefault({}),
  benchmark: z.looseObject({ env: values.nullish() }).prefault({}),
  container_mounts: values.default({}),
  extra_mount: words,
});

export type Recipe = z.infer<typeof recipeSchema>;
export type RecipeRole = z.infer<typeof role>;
export type RecipeService = z.infer<typeof serviceSchema>;
