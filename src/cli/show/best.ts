import { bestPoint, measuredSets, type ServiceTarget, whyOutOfReach } from "../../model/best-point.ts";
import { unique } from "../../model/collections.ts";
import { type Filters, type MatchedPoint, usage } from "./select.ts";

/** The matching point that serves the target best, with its measured command set alone. */
export function bestMatch(
  matches: MatchedPoint[],
  wanted: Filters & ServiceTarget,
): { match: MatchedPoint; conc: number } {
  const models = unique(matches.map(({ page }) => page.id));
  if (models.length > 1) throw usage("Points of different models do not compare. Name one with --model:", models);
  const measured = measuredSets(matches.flatMap(({ sets }) => sets)).filter(
    ({ conc }) => conc === (wanted.conc ?? conc),
  );
  const best = bestPoint(measured, wanted);
  const match = best && matches.find((each) => each.sets.includes(best.set));
  if (!match) throw usage(whyOutOfReach(measured, wanted));
  return { match: { ...match, sets: [best.set] }, conc: best.conc };
}
