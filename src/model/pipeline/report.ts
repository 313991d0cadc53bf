import * as z from "zod";

export const reportSettingsSchema = z.strictObject({ regressionPercent: z.number().min(0).max(100) });
