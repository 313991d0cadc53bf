import * as z from "zod";

export const targetsSchema = z.looseObject({});
