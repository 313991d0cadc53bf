import * as z from "zod";

/** The dashboard documents ids as integers and sends them as strings. */
const id = z.union([z.int(), z.string().regex(/^-?\d+$/)]).transform(String);
const day = z.string().regex(/^\d{4}-\d\d-\d\d$/, "expected a day");
const optionalText = z.string().nullish();

export const optionsSchema = z.object({
  models: z.array(z.object({ name: z.string(), dbKeys: z.array(z.string()) })).min(1),
});

/** Rows are read one by one, so that a bad one costs only itself. */
export const rowListSchema = z.array(z.unknown());

export const rowSchema = z.object({
  id,
  benchmark_type: z.string(),
  model: z.string(),
  hardware: z.string(),
  framework: z.string(),
  precision: z.string(),
  spec_method: optionalText,
  disagg: z.boolean(),
  is_multinode: z.boolean().nullish(),
  prefill_tp: z.int(),
  prefill_ep: z.int(),
  prefill_dp_attention: z.boolean(),
  prefill_num_workers: z.int(),
  decode_tp: z.int(),
  decode_ep: z.int(),
  decode_dp_attention: z.boolean(),
  decode_num_workers: z.int(),
  conc: z.int(),
  offload_mode: z.string(),
  image: z.string().nullable(),
  recipe_fingerprint: optionalText,
  metrics: z.record(z.string(), z.unknown()),
  date: day,
  run_url: z.string().nullable(),
  run_started_at: optionalText,
  workflow_run_id: id.nullish(),
  curve_date: optionalText,
  curve_run_started_at: optionalText,
  curve_workflow_run_id: id.nullish(),
});
export type DashboardRow = z.infer<typeof rowSchema>;

/** What can still be told about a row that `rowSchema` refuses. */
export const rowRemainsSchema = z
  .object({ id, benchmark_type: z.string(), model: z.string(), hardware: z.string() })
  .partial()
  .catch({});

export const workflowInfoSchema = z.object({
  runs: z.array(z.object({ github_run_id: id, name: optionalText })),
  changelogs: z.array(
    z.object({
      workflow_run_id: id,
      base_ref: z.string(),
      head_ref: z.string(),
      config_keys: z.array(z.string()),
      pr_link: z.string().nullable(),
      append_only: z.boolean().nullish(),
    }),
  ),
  runConfigs: z.array(z.object({ github_run_id: id, head_sha: z.string().nullable() })),
});
export type WorkflowInfo = z.infer<typeof workflowInfoSchema>;

export const logFilesSchema = z.array(z.string());

export const logChunkSchema = z.object({ serverLog: z.string(), nextOffset: z.int().nullish() });

export const reproduceSchema = z.object({
  logs: z
    .object({
      files: logFilesSchema,
      launch: z
        .object({
          steps: z.array(z.object({ kind: z.string(), role: z.string(), env: optionalText, command: z.string() })),
        })
        .nullish(),
      engine_file: optionalText,
      // The dashboard's parser gives whatever Python literal it found.
      engine: z
        .object({ engine_args: z.object({ args: z.record(z.string(), z.unknown()) }) })
        .nullish()
        .catch(undefined),
    })
    .nullish(),
});
export type StoredLogs = NonNullable<z.infer<typeof reproduceSchema>["logs"]>;
