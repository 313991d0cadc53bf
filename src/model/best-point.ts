import type { CommandSet } from "./command-set.ts";
import { counted } from "./plain-text.ts";

export interface ServiceTarget {
  /** In tokens a second for one user, at the 90th percentile. */
  minInteractivity?: number;
  maxGpus?: number;
}

/** A command set at one measured concurrency. */
interface MeasuredSet {
  set: CommandSet;
  conc: number;
  interactivity: number;
  /** Tokens a second for each GPU. */
  throughput: number;
}

export function measuredSets(sets: readonly CommandSet[]): MeasuredSet[] {
  return sets.flatMap((set) =>
    set.measurements.flatMap(({ conc, metrics: { p90_intvty: interactivity, tput_per_gpu: throughput } }) =>
      interactivity && throughput ? [{ set, conc, interactivity, throughput }] : [],
    ),
  );
}

export function meetsTarget(
  { set, interactivity }: Pick<MeasuredSet, "set" | "interactivity">,
  { minInteractivity = 0, maxGpus = Number.POSITIVE_INFINITY }: ServiceTarget,
): boolean {
  return interactivity >= minInteractivity && set.gpus <= maxGpus;
}

/** Of the measurements that meet the target, the one with the most throughput per GPU; of equals, the fewest GPUs. */
export function bestPoint(measured: readonly MeasuredSet[], target: ServiceTarget): MeasuredSet | undefined {
  return measured
    .filter((each) => meetsTarget(each, target))
    .sort((a, b) => b.throughput - a.throughput || a.set.gpus - b.set.gpus)[0];
}

/** Why none of the measurements meets the target, and what comes nearest. */
export function whyOutOfReach(measured: readonly MeasuredSet[], { minInteractivity, maxGpus }: ServiceTarget): string {
  if (measured.length === 0) {
    return "No matching point has a measurement. The dashboard has none of them yet, or the sync was --git-only.";
  }
  const small = measured.filter((each) => meetsTarget(each, { maxGpus }));
  const limit = maxGpus === undefined ? "" : ` on at most ${counted(maxGpus, "GPU")}`;
  if (small.length === 0) {
    return `No point was measured${limit}. The smallest has ${Math.min(...measured.map(({ set }) => set.gpus))}.`;
  }
  const most = Math.floor(Math.max(...small.map(({ interactivity }) => interactivity)) * 10) / 10;
  return `No point${limit} reaches ${minInteractivity} tok/s/user. The most is ${most}.`;
}
