import * as z from "zod";

export const acceptanceSchema = z.looseObject({});
