import * as z from "zod";
import { argSchema, audienceSchema, launchSchema, roleSchema } from "./launch.ts";

export const statusSchema = z.enum(["verified", "verified-pr", "in-progress", "unattributed"]);
export type Status = z.infer<typeof statusSchema>;

export const originSchema = z.object({
  commit: z.string().describe("The commit that the point is rendered at."),
  run: z.string().nullable(),
  attempt: z.int().nullable(),
  pr: z.int().nullable(),
  date: z.string().nullable().describe("The UTC day of publication, or of the /use run."),
  job: z.string().optional(),
  comment: z.string().optional().describe("The id of the /use comment."),
  approximate: z
    .boolean()
    .optional()
    .describe("The run's own commit is no longer served; this is its merge into main."),
  superseded: z
    .boolean()
    .optional()
    .describe("A sibling lane's later run has replaced this point's curve on the dashboard."),
  reason: z.string().optional().describe("Why the point is not verified."),
});
export type Origin = z.infer<typeof originSchema>;

export const provenanceSchema = originSchema.extend({
  recipe: z.string().describe("The recipe or launch script, from the repository's root."),
  override: z.string().optional(),
  launcher: z.string().optional().describe("The commit of srt-slurm that upstream pins, for a recipe."),
  masterConfig: z.string().describe("The file that holds the lane's key."),
  row: z.int().describe("The index of the search-space row, counted across blocks."),
});
export type Provenance = z.infer<typeof provenanceSchema>;

export const measurementSchema = z.object({
  conc: z.int(),
  rowId: z.string().describe("The id of the dashboard's row."),
  metrics: z.record(z.string(), z.number()).describe("Headline metrics under the dashboard's names."),
});
export type Measurement = z.infer<typeof measurementSchema>;

export const declaredWorkerSchema = z.object({
  workers: z.int(),
  tp: z.int(),
  ep: z.int(),
  dpAttention: z.boolean(),
  pp: z.int(),
  dcp: z.int(),
  pcp: z.int(),
  dwdp: z.int().optional(),
  gpusPerWorker: z.int().optional(),
});
export type DeclaredWorker = z.infer<typeof declaredWorkerSchema>;

const declaredSchema = z.partialRecord(roleSchema, declaredWorkerSchema);
export type Declared = z.infer<typeof declaredSchema>;

const unavailableSchema = z.object({
  kv: z.string().optional(),
  router: z.string().optional(),
  reason: z.string(),
  audience: audienceSchema.optional(),
});
export type Unavailable = z.infer<typeof unavailableSchema>;

const replaySchema = z.object({
  cmd: z.string(),
  args: z.array(argSchema).describe("Without the server's address, the model's name and the concurrency."),
  env: z.record(z.string(), z.string()),
  source: z.string().describe("Upstream's submodule or requirements file that gives the client."),
});
export type Replay = z.infer<typeof replaySchema>;

export const pointSchema = z.object({
  deploymentId: z.string().describe("`<key>#<smallest row index>`."),
  deployment: z.string().describe("The label, such as Agg TP8."),
  detail: z.string().describe("Speculation, and what tells twin deployments apart."),
  concs: z.array(z.int()),
  gpus: z.int(),
  checkpoint: z.string(),
  image: z.string(),
  status: statusSchema,
  provenance: provenanceSchema,
  declared: declaredSchema.describe("The topology that the master config states."),
  measurements: z.array(measurementSchema),
  replay: replaySchema.optional().describe("The client that measures the point, where it could be read."),
  launch: launchSchema.describe("What was submitted."),
  variants: z.array(launchSchema).describe("The other routers and KV tiers: derived, not run."),
  unavailable: z.array(unavailableSchema).describe("Routers and KV tiers that could not be derived."),
});
export type Point = z.infer<typeof pointSchema>;

export const laneSchema = z.object({
  key: z.string(),
  modelPrefix: z.string(),
  engine: z.string(),
  framework: z.string(),
  precision: z.string(),
  hardware: z.string(),
  vendor: z.string().describe("nvidia or amd, from the master config's name."),
  overlay: z.int().optional().describe("The pull request that the lane is taken from."),
  held: z.string().optional().describe("Why the lane keeps its last good data."),
  points: z.array(pointSchema),
});
export type Lane = z.infer<typeof laneSchema>;

export const pageSchema = z.object({
  id: z.string(),
  title: z.string(),
  frozen: z.string().optional().describe("Why the page no longer follows main."),
  lanes: z.array(laneSchema),
});
export type Page = z.infer<typeof pageSchema>;

export const imageVerdictSchema = z.object({
  image: z.string(),
  status: z.enum(["ok", "digest-only", "tag-moved", "pruned", "unknown"]),
  detail: z.string().optional(),
  commits: z.record(z.string(), z.string()).describe("The engine's commit or release tag, by platform."),
  flags: z.record(z.string(), z.boolean()).optional().describe("Whether the engine knows each flag of a KV tier."),
});
export type ImageVerdict = z.infer<typeof imageVerdictSchema>;

/** Everything that the data files hold, decoded. */
export interface Output {
  /** The web address of upstream, for links. */
  repoUrl: string;
  pin: string;
  /** Labels by hardware id, in display order. */
  hardware: { id: string; label: string }[];
  images: ImageVerdict[];
  pages: Page[];
}
