import * as z from "zod";
import {
  checkResultSchema,
  departureSchema,
  findingSchema,
  newSettingSchema,
  overlayOutcomeSchema,
  skippedSchema,
  unmeasuredPointsSchema,
} from "./outcome.ts";

export const REPORT_FORMAT = 1;

const pointGroupSchema = z.object({
  deployment: z.string().describe("The label, with the detail where the lane has twins."),
  concs: z.array(z.int()),
  whole: z.boolean().describe("These are all of the deployment's concurrencies."),
});
/** Some concurrencies of one deployment. */
export type PointGroup = z.infer<typeof pointGroupSchema>;

/** What matters most to a reviewer comes first. */
export const CHANGE_KINDS = [
  "image",
  "checkpoint",
  "deployment",
  "variant",
  "process",
  "flag",
  "variable",
  "file",
  "setup",
  "disclosure",
  "provenance",
] as const;
export type ChangeKind = (typeof CHANGE_KINDS)[number];

const changeSchema = z.object({
  kind: z.enum(CHANGE_KINDS),
  name: z.string().describe("A flag, a variable, a file's name, or a field in words, such as `GPUs`."),
  path: z.string().optional().describe("The key inside a JSON value or a config file, such as `a.b[0]`."),
  processes: z.array(z.string()).describe("Such as `prefill worker`. Empty for a change to the whole launch."),
  before: z.string().nullable().describe("null: absent. Empty for a flag without a value."),
  after: z.string().nullable(),
  points: z.array(pointGroupSchema),
  scope: z
    .enum(["all", "kept", "some"])
    .describe(
      "all: every point of the lane. kept: every point that both sides have, but the lane has also gained some.",
    ),
  variants: z.array(z.string()).describe("For a derived change: the command sets, each as `router/kv`."),
});
/** One difference, stated once for all the points and processes that it applies to. */
export type Change = z.infer<typeof changeSchema>;

const laneDiffSchema = z.object({
  page: z.string(),
  lane: z.string(),
  kind: z
    .enum(["added", "removed", "changed", "derived-only", "provenance-only"])
    .describe("changed: its submitted launches or its points differ."),
  engine: z.string(),
  hardware: z.string(),
  overlay: z.int().optional(),
  images: z.array(z.string()).describe("Those that the lane has now, or had last."),
  replaces: z.array(z.string()).describe("Removed lanes that this one stands in for."),
  replacedBy: z.array(z.string()),
  pointsAdded: z.array(pointGroupSchema),
  pointsRemoved: z.array(pointGroupSchema),
  changes: z.array(changeSchema).describe("To the submitted launches."),
  derivedChanges: z.array(changeSchema).describe("To derived command sets, beyond those in `changes`."),
  provenanceChanges: z.array(changeSchema),
});
export type LaneDiff = z.infer<typeof laneDiffSchema>;

const pageCountsSchema = z.object({
  lanes: z.int(),
  deployments: z.int(),
  points: z.int(),
  hardware: z.array(z.string()).describe("Labels."),
});
export type PageCounts = z.infer<typeof pageCountsSchema>;

const pageDiffSchema = z.object({
  page: z.string(),
  title: z.string(),
  before: pageCountsSchema.nullable(),
  after: pageCountsSchema.nullable(),
});
export type PageDiff = z.infer<typeof pageDiffSchema>;

const tallySchema = z.object({ identical: z.int(), changed: z.int(), added: z.int(), removed: z.int() });
export type Tally = z.infer<typeof tallySchema>;

export const diffSchema = z.object({
  pages: z.array(pageDiffSchema).describe("Every page of either side."),
  commandSets: z.object({ submitted: tallySchema, derived: tallySchema }),
  lanes: z.array(laneDiffSchema).describe("Only the lanes that differ."),
});
export type Diff = z.infer<typeof diffSchema>;

const reportedFindingSchema = findingSchema.extend({
  check: z.string().optional().describe("The check that found it. Absent for a finding of a stage."),
  new: z.boolean().describe("The base did not have it."),
});
export type ReportedFinding = z.infer<typeof reportedFindingSchema>;

export const reportSchema = z.object({
  format: z.literal(REPORT_FORMAT),
  repoUrl: z.string(),
  pin: z.string(),
  base: z.object({
    label: z.string().describe("What the diff compares with, such as `the previous sync`."),
    pin: z.string().nullable().describe("null: there was no earlier output."),
    known: z.array(z.string()).describe("Digests of the base's findings, held lanes and refused overlays."),
  }),
  gitOnly: z.boolean(),
  example: z.boolean().optional().describe("The data is the packaged example's, and so invented."),
  overlays: z.array(overlayOutcomeSchema),
  skipped: z.array(skippedSchema),
  held: z.array(z.object({ lane: z.string(), reason: z.string() })),
  frozen: z.array(z.object({ page: z.string(), reason: z.string() })),
  unmeasuredPoints: z.array(unmeasuredPointsSchema),
  departures: z.array(departureSchema).optional().describe("Since the base."),
  newSettings: z.array(newSettingSchema),
  findings: z.array(reportedFindingSchema).describe("Those of the stages, then those of the checks."),
  checks: z.array(checkResultSchema),
  remarks: z.array(z.string()),
  diff: diffSchema,
});
export type Report = z.infer<typeof reportSchema>;
