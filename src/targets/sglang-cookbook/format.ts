// The data that the cookbook's component reads, as it is stored. Unknown keys of a block are kept.
import * as z from "zod";
import { roleSchema } from "../../model/launch.ts";

const text = z.union([z.string(), z.number().transform(String)]);
const index = z.int().nonnegative();
const argsSchema = z.array(z.tuple([z.string()], text));
const envSchema = z.record(z.string(), text);

export const blockSchema = z.looseObject({
  kind: z.string(),
  role: roleSchema.optional(),
  workers: z.int().optional(),
  nodes_per_worker: z.int().optional(),
  local_ranks: z.array(z.int()).optional(),
  gpu_pinning: z.array(z.array(z.string().nullable())).optional(),
  count: z.int().optional(),
  count_nodes: z.int().optional(),
  ports: z.array(text).optional(),
  placement: z.string().optional(),
  cmd: z.string(),
  preamble: z.array(z.string()).optional(),
  env: envSchema.default({}),
  args: argsSchema.default([]),
});
/** One process. */
export type CookbookBlock = z.infer<typeof blockSchema>;

const diffSchema = z.object({
  args: z.record(z.string(), z.array(text).nullable()).optional(),
  env: z.record(z.string(), text.nullable()).optional(),
  block: blockSchema.optional(),
});
export type BlockDiff = z.infer<typeof diffSchema>;

const entrySchema = z.looseObject({
  ref: z.tuple([index, z.string(), index]).optional(),
  from: index.optional(),
  drop: z.array(z.string()).optional(),
  diff: diffSchema.nullish(),
  envRef: index.optional(),
});
/** A block of a cell's first point: whole, or as it differs from another. */
export type StoredBlock = z.infer<typeof entrySchema>;

const patchSchema = z.union([z.array(diffSchema.nullable()), z.object({ replace: z.array(blockSchema) })]);
export type Patch = z.infer<typeof patchSchema>;

const optionalText = text.nullish().transform((value) => value ?? undefined);

const provSchema = z
  .object({
    sha: optionalText,
    recipe: optionalText,
    override: optionalText,
    run: optionalText,
    job: optionalText,
    pr: optionalText,
    comment: optionalText,
    status: z.enum(["verified", "verified-pr", "in-progress", "unattributed"]),
    date: optionalText,
    goldenAL: optionalText,
    recipeUrl: optionalText,
    runUrl: optionalText,
    jobUrl: optionalText,
    prUrl: optionalText,
    useComment: optionalText,
  })
  .partial();
export type Prov = z.infer<typeof provSchema>;

const pointSchema = provSchema.extend({
  concs: z.array(z.int()).min(1),
  item: z.int().optional(),
  kv: z.string(),
  patch: z.record(z.string(), patchSchema.nullable()).optional(),
  files: z.record(z.string(), z.array(z.string())).optional(),
});
export type StoredPoint = z.infer<typeof pointSchema>;

const donorFields = { donor: z.string(), donorHardware: z.string(), donorRef: z.string().optional() };

const cellSchema = z.object({
  id: z.string(),
  hw: z.string(),
  ckpt: z.string(),
  label: z.string(),
  detail: z.string(),
  gpus: z.int(),
  configKey: z.string(),
  image: z.string(),
  imageStatus: z.string().nullish(),
  imageCommit: z.string().nullish(),
  legacyLinkerConfig: z.boolean().optional(),
  submitted: z.string(),
  setup: z.array(
    z.object({ command: optionalText, script: optionalText, reason: z.string(), note: optionalText }).partial(),
  ),
  disclosures: z.array(z.string()),
  kv: z.object({
    available: z.array(z.string()),
    unavailable: z.record(z.string(), z.string()),
    hicache: z.object({ args: argsSchema, ...donorFields }).nullish(),
  }),
  prov: provSchema.optional(),
  points: z.array(pointSchema).min(1),
  routers: z.record(
    z.string(),
    z.object({ install: z.array(z.string()), files: z.array(z.string()), blocks: z.array(entrySchema) }),
  ),
});
export type StoredCell = z.infer<typeof cellSchema>;

export const storedSchema = z.object({
  model: z.string().optional(),
  page: z.string().optional(),
  generatedOn: z.string().optional(),
  source: z.object({
    repo: z.string(),
    main: z.string().optional(),
    prs: z.record(z.string(), z.unknown()).optional(),
  }),
  hardware: z.array(z.object({ id: z.string(), label: z.string() })),
  checkpoints: z.array(z.object({ id: z.string() })),
  envs: z.array(envSchema).default([]),
  kvMooncake: z
    .object({
      ...donorFields,
      master: z.record(z.string(), blockSchema),
      args: argsSchema,
      env: envSchema,
      decode_env: envSchema,
    })
    .nullish(),
  files: z.record(z.string(), z.object({ name: z.string(), content: z.string() })).default({}),
  cells: z.array(cellSchema),
});
export type Stored = z.infer<typeof storedSchema>;

/** A data file that the component could not render. The message says where and why. */
export class FormatError extends Error {}
