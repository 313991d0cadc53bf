import * as z from "zod";
import { SKIP_KINDS } from "./result.ts";

export const findingSchema = z.object({
  code: z.string(),
  lane: z.string().describe("Empty when the finding concerns no single lane."),
  message: z.string(),
  fix: z.string(),
});
export type Finding = z.infer<typeof findingSchema>;

export const skippedSchema = z.object({
  lane: z.string(),
  kind: z.enum(SKIP_KINDS).describe("unavailable: a service or a commit failed."),
  reason: z.string(),
});
export type Skipped = z.infer<typeof skippedSchema>;

export const unmeasuredPointsSchema = z.object({ lane: z.string(), row: z.int(), concs: z.array(z.int()) });
export type UnmeasuredPoints = z.infer<typeof unmeasuredPointsSchema>;

export const departureSchema = z.object({
  lane: z.string(),
  cause: z
    .enum(["deleted", "retired", "overlay-ended", "withdrawn", "skipped", "other"])
    .describe("deleted: by main. retired: by an overlay. withdrawn: the dashboard purged the run."),
  reason: z.string().describe("A clause, such as `main deleted the key in PR 2703`."),
  pr: z.int().nullable().describe("The pull request behind it."),
  run: z.string().nullable().describe("The withdrawn run."),
  points: z.int().describe("How many concurrencies left."),
});
/** Why a lane left its page. A withdrawn run is one too where the lane stays, at an older run. */
export type Departure = z.infer<typeof departureSchema>;

export const newSettingSchema = z.object({
  name: z.string(),
  values: z.array(z.string()).describe("A few of the values seen."),
  lanes: z.array(z.string()),
});
export type NewSetting = z.infer<typeof newSettingSchema>;

export const checkResultSchema = z.object({
  name: z.string(),
  description: z.string().describe("What the check proves, and what it counts."),
  passed: z.int(),
  failed: z.int(),
  unchecked: z
    .array(z.object({ subject: z.string(), reason: z.string(), count: z.int().optional().describe("Absent for 1.") }))
    .describe("Could not check: never a pass."),
  notRun: z.string().optional().describe("Why the whole check did not run."),
  remarks: z.array(z.string()).optional().describe("Worth knowing, but no finding."),
  findings: z.array(findingSchema),
});
export type CheckResult = z.infer<typeof checkResultSchema>;

const hiddenPointsSchema = z.object({
  lane: z.string(),
  concs: z.array(z.int()),
  run: z.string().nullable(),
  pr: z.int().nullable(),
});

export const overlayOutcomeSchema = z.object({
  pr: z.int(),
  head: z.string(),
  title: z.string().optional(),
  state: z
    .enum(["open", "merged", "closed", "dropped", "unknown"])
    .describe("unknown: GitHub was not asked. dropped: taken off with --drop-overlay, or no longer discovered."),
  applied: z.boolean(),
  discovered: z.boolean().optional().describe("Only --discover asked for it."),
  pinned: z.boolean().optional().describe("`head` is the commit that it was pinned to with --overlay N@SHA."),
  lostTo: z.int().optional().describe("The overlay that took its lanes, if it is refused for a conflict."),
  unread: z.boolean().optional().describe("It could not be read this time, so its lanes are held."),
  ended: z.boolean().optional().describe("The overlay is no longer remembered."),
  added: z.array(z.string()),
  changed: z.array(z.string()),
  retired: z.array(z.string()),
  stale: z.array(z.string()),
  alreadyOnMain: z.array(z.string()),
  pages: z.array(z.string()),
  refusal: z.string().optional().describe("Why it is not applied."),
  wouldUndo: z.array(z.object({ lane: z.string(), changes: z.array(z.string()) })),
  use: z
    .object({ run: z.string(), attempt: z.int(), commit: z.string(), comment: z.string(), headMoved: z.boolean() })
    .optional()
    .describe("The /use run that verifies some of its points."),
  hides: z.array(hiddenPointsSchema).describe("Verified points of main that its in-progress points replace."),
  remarks: z.array(z.string()),
});
export type OverlayOutcome = z.infer<typeof overlayOutcomeSchema>;

/** What a sync learned besides the data itself. The report adds the diff to it. */
export interface SyncOutcome {
  gitOnly: boolean;
  example?: boolean;
  regressionPercent?: number;
  overlays: OverlayOutcome[];
  skipped: Skipped[];
  unmeasuredPoints: UnmeasuredPoints[];
  held: { lane: string; reason: string }[];
  departures: Departure[];
  newSettings: NewSetting[];
  /** Those of the sync itself; the checks carry their own. */
  findings: Finding[];
  checks: CheckResult[];
  remarks: string[];
}
