import * as z from "zod";

export const pagesSchema = z.strictObject({
  /** By model prefix. */
  pages: z.record(z.string(), z.strictObject({ title: z.string() })),
  /** Labels by hardware id, in display order. */
  hardware: z.record(z.string(), z.string()),
});
