import * as z from "zod";
import { imageVerdictSchema, laneSchema, measurementSchema, originSchema, statusSchema } from "./page.ts";

export const SNAPSHOT_FORMAT = 1;

/** Some concurrencies of one row, at the commit that they are rendered at. */
export const pointPinSchema = z.object({
  row: z.int(),
  concs: z.array(z.int()),
  status: statusSchema,
  origin: originSchema,
  measurements: z.array(measurementSchema),
});
export type PointPin = z.infer<typeof pointPinSchema>;

export const lanePlanSchema = z.object({
  key: z.string(),
  page: z.string(),
  use: z
    .enum(["shown", "frozen", "donor", "last-resort"])
    .describe("A donor is on no page. last-resort: main's version of an overlaid or retired lane."),
  overlay: z.int().optional(),
  held: z.string().optional(),
  points: z.array(pointPinSchema),
  kept: laneSchema.optional().describe("The lane's data, where rendering its points would no longer give it."),
});
export type LanePlan = z.infer<typeof lanePlanSchema>;

const rememberedOverlaySchema = z.object({
  pr: z.int(),
  head: z.string(),
  applied: z.boolean(),
  discovered: z.boolean().optional(),
  lanes: z.array(z.string()).describe("The lanes that it takes."),
  retired: z.array(z.string()),
});
export type RememberedOverlay = z.infer<typeof rememberedOverlaySchema>;

export const snapshotSchema = z.object({
  format: z.literal(SNAPSHOT_FORMAT),
  sequence: z.int(),
  parent: z.int().nullable(),
  tool: z.string(),
  rules: z.string().describe("A digest of the pipeline configuration."),
  pin: z.string(),
  gitOnly: z.boolean(),
  overlays: z.array(rememberedOverlaySchema),
  images: z.array(imageVerdictSchema),
  missingDonors: z.array(z.object({ lane: z.string(), reason: z.string() })),
  lanes: z.array(lanePlanSchema),
});
export type Snapshot = z.infer<typeof snapshotSchema>;
