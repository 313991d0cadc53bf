import * as z from "zod";

const REASON = "expected a sentence that says why the key changes no command";

/** Reasons, by the dotted path of a recipe key. */
export const harmlessSchema = z.record(z.string(), z.string(REASON).trim().min(1, REASON));
