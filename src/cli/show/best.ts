import { bestPoint, type MeasuredSet, measuredSets, type ServiceTarget } from "../../model/best-point.ts";
import { unique } from "../../model/collections.ts";
import type { UsageError } from "../../model/errors.ts";
import { counted } from "../../model/plain-text.ts";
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
  if (!match) throw outOfReach(measured, wanted);
  return { match: { ...match, sets: [best.set] }, conc: best.conc };
}

function outOfReach(measured: MeasuredSet[], { minInteractivity, maxGpus }: ServiceTarget): UsageError {
  if (measured.length === 0) {
    return usage("No matching point has a measurement. Only a sync without --git-only reads them from the dashboard.");
  }
  const small = measured.filter(({ set }) => set.gpus <= (maxGpus ?? set.gpus));
  const limit = maxGpus === undefined ? "" : ` on at most ${counted(maxGpus, "GPU")}`;
  if (small.length === 0) {
    return usage(
      `No point was measured${limit}. The smallest has ${Math.min(...measured.map(({ set }) => set.gpus))}.`,
    );
  }
  const most = Math.floor(Math.max(...small.map(({ interactivity }) => interactivity)) * 10) / 10;
  return usage(`No point${limit} reaches ${minInteractivity} tok/s/user. The most is ${most}.`);
}
