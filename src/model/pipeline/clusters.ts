import * as z from "zod";

export const clustersSchema = z.looseObject({});
