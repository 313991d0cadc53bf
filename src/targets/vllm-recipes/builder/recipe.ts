import * as z from "zod";

// The fields of a recipe that shape its command. Upstream's own validator judges the rest.

function mapOf<T extends z.ZodType>(value: T): z.ZodOptional<z.ZodNullable<z.ZodRecord<z.ZodString, T>>> {
  return z.record(z.string(), value).nullish();
}

const texts = z.array(z.string()).nullish();
const env = mapOf(z.union([z.string(), z.number(), z.boolean()]).transform(String));
const gate = mapOf(z.string());
const extras = z.object({ extra_args: texts, extra_env: env });
const overrides = extras.extend({ hardware_overrides: mapOf(extras.nullable()) });
const roleOverrides = overrides.extend({ vllm_args: texts, env });

const modeSchema = z.object({
  args: texts,
  env,
  variants: texts,
  hardware: gate,
  hardware_overrides: mapOf(z.object({ args: texts, env })),
});

const featureSchema = modeSchema.extend({
  strategies: texts,
  modes: mapOf(modeSchema),
  companion: z.unknown().optional(),
});

const variantSchema = overrides.extend({
  model_id: z.string().optional(),
  vram_minimum_gb: z.number().optional(),
  supported_hardware: texts,
});

const poolSchema = roleOverrides.extend({ tp: z.int().optional(), parallel_flag: z.string().optional() });
const floors = z.union([z.number(), z.record(z.string(), z.number())]);
const sizes = z.array(z.int());

const presetSchema = z.looseObject({
  source: z.looseObject({ key: z.string().optional() }).optional(),
  points: mapOf(z.looseObject({})),
});

export const recipeSchema = z.object({
  meta: z.object({ hardware: gate }).nullish(),
  model: z.object({
    model_id: z.string(),
    base_args: texts,
    base_env: env,
    rust_frontend: z.string().optional(),
  }),
  features: mapOf(featureSchema),
  variants: z.record(z.string(), variantSchema),
  compatible_strategies: texts,
  strategy_hardware: mapOf(gate),
  strategy_min_gpus: z.union([z.number(), z.record(z.string(), floors)]).optional(),
  decode_context_parallel: z
    .object({ sizes: z.union([sizes, z.record(z.string(), sizes)]), match_tp: z.boolean().optional() })
    .optional(),
  hardware_overrides: mapOf(extras.nullable()),
  strategy_overrides: mapOf(
    roleOverrides.extend({ prefill: poolSchema.nullish(), decode: poolSchema.nullish(), pool_modes: texts }).nullable(),
  ),
  kv_offload_support: gate,
  kv_cache_strategy_hardware: mapOf(gate),
  presets: mapOf(presetSchema),
  guide: z.string().nullish(),
});

export type VllmRecipe = z.infer<typeof recipeSchema>;
export type PresetInRecipe = z.infer<typeof presetSchema>;
export type Extras = z.infer<typeof extras>;
export type Mode = z.infer<typeof modeSchema>;
export type Feature = z.infer<typeof featureSchema>;
