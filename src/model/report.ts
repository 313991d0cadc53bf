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
import { statusSchema } from "./page.ts";

export const REPORT_FORMAT = 1;

const pointGroupSchema = z.object({
  deployment: z.string().describe("The label, with what tells it from its twins."),
  shape: z.string().optional().describe("The label alone, where `deployment` has a detail."),
  deploymentId: z.string().optional(),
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
      "all: every point of the lane. kept: every point that is kept or moved, but the lane has also gained some.",
    ),
  variants: z.array(z.string()).describe("For a derived change: the command sets, each as `router/kv`."),
});
/** One difference, stated once for all the points and processes that it applies to. */
export type Change = z.infer<typeof changeSchema>;

const newPointSchema = z.object({
  point: pointGroupSchema,
  like: pointGroupSchema.describe("The point that it is compared with."),
  relation: z
    .enum(["moved", "sibling", "former"])
    .describe(
      "moved: `like` is a removed point of its shape, and the differences are among the lane's changes. " +
        "sibling: `like` is a point that the lane has now. former: `like` is a removed point of another shape.",
    ),
  changes: z.array(changeSchema),
});
/** One added concurrency. */
export type NewPoint = z.infer<typeof newPointSchema>;

const pointSourceSchema = z.object({
  status: statusSchema,
  pr: z.int().nullable(),
  run: z.string().nullable(),
  commit: z.string(),
  new: z.boolean().describe("None of the lane's old points came from it."),
});
export type PointSource = z.infer<typeof pointSourceSchema>;

const figureSchema = z.object({ before: z.number(), after: z.number() });
const curveSchema = z
  .array(z.object({ x: z.number(), y: z.number() }))
  .describe("The Pareto frontier: x is interactivity, and y is throughput.");

const performanceSchema = z.object({
  peakThroughput: figureSchema.describe("In tokens/s per GPU."),
  bestInteractivity: figureSchema.describe("The p90, in tokens/s per user."),
  matched: z
    .array(figureSchema.extend({ interactivity: z.number() }))
    .describe("Interpolated throughput in the middle of the range that both sides measured, then where it falls most."),
  curves: z.object({ before: curveSchema, after: curveSchema }),
});
export type Performance = z.infer<typeof performanceSchema>;

const concCountsSchema = z.object({ points: z.int(), verified: z.int() }).describe("Each concurrency counts.");

const laneDiffSchema = z.object({
  page: z.string(),
  lane: z.string(),
  title: z.string().optional().describe("Its model, hardware and engine, in words."),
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
  newPoints: z.array(newPointSchema).optional(),
  sources: z.array(pointSourceSchema).optional().describe("The pull requests and runs that its points come from."),
  departure: departureSchema.optional(),
  counts: z.object({ before: concCountsSchema, after: concCountsSchema }).optional(),
  performance: performanceSchema
    .optional()
    .describe("For a removed lane: all the lanes with its replacements, against those replacements."),
  oldCommands: z
    .array(z.object({ deploymentId: z.string(), conc: z.int(), text: z.string() }))
    .optional()
    .describe("For the first point of each change, the launch that it is compared with."),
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

const skipCauseSchema = z.object({
  kind: skippedSchema.shape.kind,
  cause: z.string().describe("The reason, with `…` for its files, commits, runs and days."),
  lanes: z.array(z.string()),
});
export type SkipCause = z.infer<typeof skipCauseSchema>;

export const reportSchema = z.object({
  format: z.literal(REPORT_FORMAT),
  repoUrl: z.string(),
  pin: z.string(),
  base: z.object({
    label: z.string().describe("What the diff compares with, such as `the previous sync`."),
    pin: z.string().nullable().describe("null: there was no earlier output."),
    known: z.array(z.string()).describe("Digests of what the base's report asked to decide."),
  }),
  gitOnly: z.boolean(),
  example: z.boolean().optional().describe("The data is the packaged example's, and so invented."),
  overlays: z.array(overlayOutcomeSchema),
  skipped: z.array(skippedSchema),
  skipCauses: z.array(skipCauseSchema).optional(),
  held: z.array(z.object({ lane: z.string(), reason: z.string() })),
  frozen: z.array(z.object({ page: z.string(), reason: z.string() })),
  unmeasuredPoints: z.array(unmeasuredPointsSchema),
  departures: z.array(departureSchema).optional().describe("Since the base."),
  newSettings: z.array(newSettingSchema),
  findings: z.array(reportedFindingSchema).describe("Those of the stages, then those of the checks."),
  checks: z.array(checkResultSchema),
  remarks: z.array(z.string()),
  regressionPercent: z.number().optional().describe("A larger fall in performance is a decision."),
  diff: diffSchema,
});
export type Report = z.infer<typeof reportSchema>;
