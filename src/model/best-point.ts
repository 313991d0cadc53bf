import type { CommandSet } from "./command-set.ts";

export interface ServiceTarget {
  /** In tokens a second for one user, at the 90th percentile. */
  minInteractivity?: number;
  maxGpus?: number;
}

/** A command set at one measured concurrency. */
export interface MeasuredSet {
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

/** Of the measurements that meet the target, the one with the most throughput per GPU; of equals, the fewest GPUs. */
export function bestPoint(
  measured: readonly MeasuredSet[],
  { minInteractivity = 0, maxGpus = Number.POSITIVE_INFINITY }: ServiceTarget,
): MeasuredSet | undefined {
  return measured
    .filter(({ set, interactivity }) => interactivity >= minInteractivity && set.gpus <= maxGpus)
    .sort((a, b) => b.throughput - a.throughput || a.set.gpus - b.set.gpus)[0];
}
