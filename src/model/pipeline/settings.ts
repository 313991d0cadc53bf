import * as z from "zod";
import { placeholdersIn } from "../placeholders.ts";
import { idSchema, refuseRepeatedIds, scopeSchema, wordsSchema } from "./scope.ts";

const NEEDED_BY_ACTION = {
  remove: ["reason"],
  disclose: ["reason", "note"],
  replace: ["placeholder"],
  keep: [],
} as const;

const namesSchema = wordsSchema.superRefine((names, context) => {
  const stray = names.find((name) => !/^[\w*.+-]+$/.test(name));
  if (stray === undefined && names.length > 0) return;
  const message = `expected names of flags or variables, without values${stray ? `, which ${stray} is not` : ""}`;
  context.addIssue({ code: "custom", message });
});

const ruleSchema = z
  .strictObject({
    id: idSchema,
    action: z.enum(["remove", "disclose", "replace", "keep"]),
    match: namesSchema,
    when: scopeSchema.optional(),
    /** Patterns for values that the rule leaves alone. */
    except: z.array(z.string()).optional(),
    reason: z.string().optional(),
    placeholder: z
      .string()
      .refine((text) => placeholdersIn(text).size > 0, "expected a known placeholder, such as $IB_DEVICES")
      .optional(),
    /** Shown beside the command. */
    note: z.string().trim().optional(),
    explanation: z.string().trim().optional(),
  })
  .superRefine((rule, context) => {
    for (const field of NEEDED_BY_ACTION[rule.action].filter((each) => !rule[each])) {
      context.addIssue({ code: "custom", path: [field], message: `is missing; a "${rule.action}" rule needs it` });
    }
  });
export type Rule = z.infer<typeof ruleSchema>;

export const settingsSchema = z.strictObject({
  rules: z.array(ruleSchema).superRefine(refuseRepeatedIds),
  /** Absolute paths that mean the same on every cluster. */
  portablePaths: z.array(z.string().startsWith("/", "expected an absolute path")),
});
