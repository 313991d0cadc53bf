import * as z from "zod";
import { matchesWildcard } from "../wildcard.ts";

/** A list, or words separated by white space or commas. */
export const wordsSchema = z
  .union([z.string(), z.array(z.string())], "expected a word or a list of words")
  .transform((words) => [words].flat().flatMap((text) => text.split(/[\s,]+/).filter(Boolean)));

export const idSchema = z.string().regex(/^[\w.-]+$/, "expected a short name such as my-rule");

/** Limits a rule to some lanes. Every field given must match one of its patterns. */
export const scopeSchema = z.strictObject({
  lane: wordsSchema.optional(),
  model: wordsSchema.optional(),
  engine: wordsSchema.optional(),
  framework: wordsSchema.optional(),
  hardware: wordsSchema.optional(),
  runner: wordsSchema.optional(),
  source: wordsSchema.pipe(z.array(z.enum(["recipe", "script"]))).optional(),
  nodes: wordsSchema.pipe(z.array(z.enum(["single", "multi"]))).optional(),
});
type Scope = z.infer<typeof scopeSchema>;
export type ScopeFacts = Record<keyof Scope, string>;

export function inScope(scope: Scope | undefined, facts: ScopeFacts): boolean {
  return Object.entries(scope ?? {}).every(([field, patterns]) =>
    patterns.some((pattern) => matchesWildcard(pattern, facts[field as keyof Scope])),
  );
}

export function refuseRepeatedIds(items: { id: string }[], context: z.RefinementCtx): void {
  for (const [index, { id }] of items.entries()) {
    if (items.findIndex((item) => item.id === id) === index) continue;
    context.addIssue({ code: "custom", path: [index, "id"], message: "expected an id that no other entry has" });
  }
}
