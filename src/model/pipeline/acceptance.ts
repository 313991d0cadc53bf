import * as z from "zod";

/** Which launches a golden curve is for, in the words of upstream's `identities.yaml`. */
export const curveSelectorSchema = z.object({
  model_prefixes: z.array(z.string()),
  method: z.string(),
  draft_family: z.string().nullish(),
  draft_sample: z.string().nullish(),
  verify: z.string().nullish(),
  draft_kv_cache_dtype: z.string().nullish(),
});
export type CurveSelector = z.infer<typeof curveSelectorSchema>;

const methodNames = z.record(z.string(), z.string());

export const acceptanceSchema = z.strictObject({
  thinkingMode: z.string(),
  methods: methodNames,
  methodsByModel: z.record(z.string(), methodNames),
  curves: z.record(z.string(), z.strictObject(curveSelectorSchema.shape)),
});
