import * as z from "zod";
import {
  departureSchema,
  findingSchema,
  overlayOutcomeSchema,
  skippedSchema,
  unmeasuredPointsSchema,
} from "./outcome.ts";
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

export const laneRecordSchema = z.object({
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
export type LaneRecord = z.infer<typeof laneRecordSchema>;

const rememberedOverlaySchema = z.object({
  pr: z.int(),
  head: z.string(),
  applied: z.boolean(),
  discovered: z.boolean().optional(),
  pinned: z.boolean().optional().describe("It stays at `head`."),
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
  skipped: z.array(skippedSchema).optional(),
  unmeasuredPoints: z.array(unmeasuredPointsSchema).optional(),
  findings: z.array(findingSchema).optional().describe("Those of the sync itself, without the checks'."),
  departures: z.array(departureSchema).optional().describe("Since the base."),
  dropped: z
    .array(z.int())
    .optional()
    .describe("Dropped overlays, which --discover leaves alone until they are named."),
  overlayOutcomes: z.array(overlayOutcomeSchema).optional().describe("With the overlays that ended since the base."),
  lanes: z.array(laneRecordSchema),
});
export type Snapshot = z.infer<typeof snapshotSchema>;
