import * as z from "zod";
import type { Lane } from "../page.ts";
import { matchesWildcard } from "../wildcard.ts";
import { wordsSchema } from "./scope.ts";

const patternsSchema = wordsSchema.optional();

/** Patterns by field, in which `*` is any text. A field that is absent or empty sets no condition. */
export const laneFilterSchema = z.strictObject({
  engine: patternsSchema,
  vendor: patternsSchema,
  hardware: patternsSchema,
  page: patternsSchema,
  lane: patternsSchema,
});
export type LaneFilter = z.infer<typeof laneFilterSchema>;

/** What a filter looks at. A fact that is not known is left out. */
export type LaneFacts = Partial<Record<keyof LaneFilter, string>>;

export function factsOfLane({ key, engine, vendor, hardware, modelPrefix }: Lane): LaneFacts {
  return { engine, vendor, hardware, page: modelPrefix, lane: key };
}

/** For each condition of the filter that the facts can answer, whether it holds. */
export function matchesByField(filter: LaneFilter, facts: LaneFacts): boolean[] {
  return Object.entries(filter).flatMap(([field, patterns]) => {
    const value = facts[field as keyof LaneFilter]?.toLowerCase();
    return value !== undefined && patterns?.length
      ? [patterns.some((each) => matchesWildcard(each.toLowerCase(), value))]
      : [];
  });
}

export function fits(filter: LaneFilter, facts: LaneFacts): boolean {
  return matchesByField(filter, facts).every(Boolean);
}
