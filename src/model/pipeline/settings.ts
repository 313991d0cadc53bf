import * as z from "zod";

export const settingsSchema = z.looseObject({});
