import * as z from "zod";

const patternsSchema = z.array(z.string(), "expected a list, such as [sglang]").optional();

const laneFilterSchema = z.strictObject({
  engine: patternsSchema,
  vendor: patternsSchema,
  hardware: patternsSchema,
  page: patternsSchema,
  lane: patternsSchema,
});
export type LaneFilter = z.infer<typeof laneFilterSchema>;

const targetSettingsSchema = z.strictObject({
  include: laneFilterSchema,
  exclude: laneFilterSchema,
  /** By page id, where the target's own naming rule gives another file than the one in use. */
  files: z.record(z.string(), z.string()).optional(),
});
export type TargetSettings = z.infer<typeof targetSettingsSchema>;

/** By target id. */
export const targetsSchema = z.record(z.string(), targetSettingsSchema);
