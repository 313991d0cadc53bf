import type { ParserFamily } from "../model/pipeline/tiers.ts";
import { matchesWildcard } from "../model/wildcard.ts";

/** The first family that lists the lane's model. */
export function parserFamilyOf(
  { modelPrefix }: { modelPrefix: string },
  families: ParserFamily[],
): ParserFamily | undefined {
  return families.find(({ models }) => models.some((each) => matchesWildcard(each, modelPrefix)));
}
