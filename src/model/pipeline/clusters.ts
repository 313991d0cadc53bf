import * as z from "zod";
import { idSchema, refuseRepeatedIds, scopeSchema } from "./scope.ts";

const factSchema = z.strictObject({
  id: idSchema,
  when: scopeSchema,
  env: z.record(z.string().regex(/^[A-Za-z_]\w*$/, "expected the name of a variable"), z.string()).default({}),
  setup: z.array(z.strictObject({ command: z.string(), reason: z.string() })).default([]),
  explanation: z.string().trim().optional(),
});
export type ClusterFact = z.infer<typeof factSchema>;

export const clustersSchema = z.strictObject({ facts: z.array(factSchema).superRefine(refuseRepeatedIds) });
