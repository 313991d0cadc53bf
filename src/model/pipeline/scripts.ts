import * as z from "zod";

export const scriptsSchema = z.looseObject({});
