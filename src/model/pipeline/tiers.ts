import * as z from "zod";

export const tiersSchema = z.looseObject({});
