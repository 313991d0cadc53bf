import * as z from "zod";
import { wordsSchema } from "./scope.ts";

/** The first images that have something, as far as their tags tell. */
const sinceSchema = z.strictObject({
  version: z
    .string()
    .regex(/^v?\d+(\.\d+)+$/, "expected a version such as 0.5.20")
    .optional(),
  nightly: z.iso.date("expected a date such as 2026-09-08").optional(),
});
export type Since = z.infer<typeof sinceSchema>;

const tierSchema = z.strictObject({
  title: z.string(),
  /** The one donor of this tier, for every model. Otherwise donors share the model and the hardware. */
  donor: z.string().optional(),
  /** An image has the tier if its engine knows this flag. */
  flag: z.string().optional(),
  /** Absent where every image has the tier. */
  since: sinceSchema.optional(),
  /** Flags and variables that are not the tier's own, but come with it from a donor of the same model. */
  companions: wordsSchema.default([]),
  /** Flags that rule the tier out. */
  conflicts: wordsSchema.default([]),
  /** Each flag's former spelling, by its present one. */
  renamed: z.record(z.string(), z.string()).default({}),
});
export type Tier = z.infer<typeof tierSchema>;

const engineSchema = z.strictObject({
  tiers: z.record(z.string(), tierSchema),
  dynamo: z.strictObject({
    vendors: wordsSchema,
    /** Absent where no image is known to include Dynamo. */
    inImageSince: sinceSchema.optional(),
  }),
});
export type EngineTiers = z.infer<typeof engineSchema>;

const parserNamesSchema = z.strictObject({ tool: z.string().optional(), reasoning: z.string().optional() });

const parserFamilySchema = z.strictObject({
  models: wordsSchema.default([]),
  /** By engine, and `dynamo`. */
  names: z.record(z.string(), parserNamesSchema),
});
export type ParserFamily = z.infer<typeof parserFamilySchema>;

export const tiersSchema = z.strictObject({
  engines: z.record(z.string(), engineSchema),
  parsers: z.record(z.string(), parserFamilySchema),
});
