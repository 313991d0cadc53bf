import * as z from "zod";
import { CHANGE_KINDS } from "../report.ts";
import { laneFilterSchema } from "./lane-filter.ts";
import { idSchema, refuseRepeatedIds, wordsSchema } from "./scope.ts";

const textsSchema = z
  .union([z.string(), z.array(z.string())], "expected a text or a list of texts")
  .transform((texts) => [texts].flat());

const gpuProfileSchema = z.strictObject({
  brand: z.string(),
  generation: z.string(),
  arch: z.string(),
  gpus: z.int().positive(),
  vramGb: z.number().positive(),
});
export type GpuProfile = z.infer<typeof gpuProfileSchema>;

const noteChoicesSchema = z.record(
  z.string(),
  z.union([z.boolean(), z.string().trim().min(1)], "expected false, true or the text to show"),
);
/** By a note's code: false drops it, true shows it whatever its audience, and a text replaces its own. */
export type NoteChoices = z.infer<typeof noteChoicesSchema>;

const differenceRuleSchema = z
  .strictObject({
    id: idSchema,
    reason: z.string().trim().min(1),
    lane: wordsSchema.optional(),
    kind: z.enum(CHANGE_KINDS).optional(),
    name: textsSchema.optional(),
    process: textsSchema.optional(),
    variant: wordsSchema.optional(),
    change: wordsSchema.pipe(z.array(z.enum(["added", "removed", "changed"]))).optional(),
    published: textsSchema.optional(),
    ours: textsSchema.optional(),
  })
  .refine(({ lane, kind, name }) => lane ?? kind ?? name, "expected a lane, a kind or a name");
/** Accepts differences from the previous generator's files. */
export type DifferenceRule = z.infer<typeof differenceRuleSchema>;

const targetSettingsSchema = z.strictObject({
  include: laneFilterSchema,
  exclude: laneFilterSchema,
  /** By page id, where the target's own naming rule gives another file than the one in use. */
  files: z.record(z.string(), z.string()).optional(),
  notes: noteChoicesSchema.optional(),
  differences: z.array(differenceRuleSchema).superRefine(refuseRepeatedIds).optional(),
  /** By hardware id: one node, as the vLLM recipes' command builder knows it. */
  profiles: z.record(z.string(), gpuProfileSchema).optional(),
});
export type TargetSettings = z.infer<typeof targetSettingsSchema>;

/** By target id. */
export const targetsSchema = z.record(z.string(), targetSettingsSchema);
