import * as z from "zod";

const day = z.iso.date("expected a day, as in 2026-07-10");
const words = z.array(z.string());
const wordsByName = z.record(z.string(), words);

export const reviewSchema = z.strictObject({
  since: z.record(z.string(), day),
  prohibitedVariables: z.record(z.string(), z.strictObject({ since: day.optional(), reason: z.string() })),
  draftPrecisionLeads: z.record(z.string(), z.strictObject({ allowedIfEqualTo: z.string().optional() })),
  maxStreamInterval: z.int().positive(),
  boundFields: words,
  upstreamImages: wordsByName,
  establishedHardware: words,
  openFrameworks: words,
  kvBackends: wordsByName,
  componentPackages: wordsByName,
  servingPackages: words,
});
export type ReviewFacts = z.infer<typeof reviewSchema>;
