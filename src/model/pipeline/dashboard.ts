import * as z from "zod";

const names = z.record(z.string(), z.string());

export const dashboardSchema = z.strictObject({
  aliases: z.strictObject({ models: names, hardware: names, frameworks: names, precisions: names }),
  displayNames: names,
  metrics: z.array(z.string()),
});
