import * as z from "zod";
import { DATA_FORMAT } from "./data-file-format.ts";
import { donorSchema, launchSchema, noteScopeSchema, processSchema, roleSchema } from "./launch.ts";
import {
  declaredWorkerSchema,
  imageVerdictSchema,
  laneSchema,
  pageSchema,
  pointSchema,
  provenanceSchema,
} from "./page.ts";
import { laneRecordSchema, pointPinSchema, snapshotSchema } from "./snapshot.ts";

/** In a patch, any field may be left out, or removed with null. */
function patchOf(shape: Record<string, z.ZodType>): z.ZodType {
  return z.object(Object.fromEntries(Object.entries(shape).map(([name, field]) => [name, field.nullish()])));
}

function orderedMap(value: z.ZodType): z.ZodType {
  const moves = z.record(z.string(), z.string()).describe('Moves each key behind the named one; "" is the front.');
  return z.object({ $after: moves.optional() }).catchall(value.nullable());
}

const processPatchSchema = patchOf({
  ...processSchema.shape,
  args: orderedMap(z.union([z.literal(true), z.string(), z.array(z.string())])).describe(
    "By flag: true for no value, a string for one, a list for several. A repeated flag's key ends in ` #2`, ` #3`.",
  ),
  env: z.record(z.string(), z.string().nullable()),
  otherRanks: patchOf(processSchema.shape.otherRanks.unwrap().shape),
  removed: orderedMap(z.string()).describe("Reasons, by the name of the removed setting."),
});

const launchPatchSchema = patchOf({
  ...launchSchema.shape,
  donor: patchOf(donorSchema.shape),
  processes: orderedMap(processPatchSchema).describe("By title, in start order."),
  files: orderedMap(z.array(z.string())).describe("Lines, by file name. Joined with line feeds, they are the content."),
  notes: orderedMap(z.string()).describe("Texts, by code."),
  noteScopes: z
    .record(z.string(), patchOf(noteScopeSchema.shape).nullable())
    .describe("What a note concerns, by its key in `notes`."),
}).meta({ id: "launchPatch" });

const { deploymentId: _, ...pointFields } = pointSchema.shape;

const layerSchema = patchOf({
  ...pointFields,
  provenance: patchOf(provenanceSchema.shape),
  declared: z.partialRecord(roleSchema, patchOf(declaredWorkerSchema.shape).nullable()),
  launch: launchPatchSchema,
  variants: z.array(z.string()).describe("The derived command sets, each as `router/kv`."),
  derive: z.record(z.string(), launchPatchSchema).describe("By variant: a patch on the point's finished launch."),
}).meta({ id: "layer", description: "A JSON Merge Patch (RFC 7386) of a point." });

const storedLaneSchema = laneSchema.omit({ points: true }).extend({
  shared: layerSchema,
  deployments: z.array(z.object({ id: z.string(), shared: layerSchema.optional(), points: z.array(layerSchema) })),
});
export type StoredLane = z.infer<typeof storedLaneSchema>;

export const pageFileSchema = z.object({
  format: z.literal(DATA_FORMAT),
  ...pageSchema.shape,
  lanes: z.array(storedLaneSchema),
});
export type PageFile = z.infer<typeof pageFileSchema>;

export const indexFileSchema = z.object({
  format: z.literal(DATA_FORMAT),
  repoUrl: z.string().describe("The web address of upstream, for links."),
  pin: z.string(),
  hardware: z.array(z.object({ id: z.string(), label: z.string() })).describe("In display order."),
  pages: z.array(
    z.object({
      id: z.string(),
      title: z.string(),
      file: z.string().describe("Its name in this folder."),
      sha256: z.string().describe("Of that file's bytes."),
      lanes: z.array(z.string()),
    }),
  ),
  images: z.array(imageVerdictSchema),
});
export type IndexFile = z.infer<typeof indexFileSchema>;

export const snapshotFileSchema = snapshotSchema.extend({
  lanes: z.array(
    laneRecordSchema.extend({
      origin: pointPinSchema.shape.origin.optional().describe("Of each point that states none."),
      points: z.array(pointPinSchema.partial({ origin: true, measurements: true })),
      kept: storedLaneSchema
        .optional()
        .describe("The lane's data, where rendering its points would no longer give it."),
    }),
  ),
});
export type SnapshotFile = z.infer<typeof snapshotFileSchema>;
