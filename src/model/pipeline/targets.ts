import * as z from "zod";
import { laneFilterSchema } from "./lane-filter.ts";

const gpuProfileSchema = z.strictObject({
  brand: z.string(),
  generation: z.string(),
  arch: z.string(),
  gpus: z.int().positive(),
  vramGb: z.number().positive(),
});
export type GpuProfile = z.infer<typeof gpuProfileSchema>;

const targetSettingsSchema = z.strictObject({
  include: laneFilterSchema,
  exclude: laneFilterSchema,
  /** By page id, where the target's own naming rule gives another file than the one in use. */
  files: z.record(z.string(), z.string()).optional(),
  /** By hardware id: one node, as the vLLM recipes' command builder knows it. */
  profiles: z.record(z.string(), gpuProfileSchema).optional(),
});
export type TargetSettings = z.infer<typeof targetSettingsSchema>;

/** By target id. */
export const targetsSchema = z.record(z.string(), targetSettingsSchema);
