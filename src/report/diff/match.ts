import { workersOf } from "../../model/args.ts";
import { ascending, groupBy, unique } from "../../model/collections.ts";
import type { Point } from "../../model/page.ts";
import type { PointGroup } from "../../model/report.ts";

/** One concurrency of a point. Points split and merge between syncs, so these are what is matched. */
export interface Slot {
  point: Point;
  conc: number;
}

export interface Matching {
  pairs: { before: Slot; after: Slot }[];
  added: Slot[];
  removed: Slot[];
}

export function slotsOf(points: readonly Point[]): Slot[] {
  return points.flatMap((point) => point.concs.map((conc) => ({ point, conc })));
}

/** Pairs equal concurrencies: first within one deployment, then wherever only one candidate is left on each side. */
export function matchSlots(before: readonly Point[], after: readonly Point[]): Matching {
  const [removed, added] = [new Set(slotsOf(before)), new Set(slotsOf(after))];
  const pairs: Matching["pairs"] = [];
  function pairBy(identify: (point: Point) => unknown[], { onlyUnique = false } = {}): void {
    const keyOf = ({ point, conc }: Slot): string => [conc, ...identify(point)].join("\n");
    const candidates = groupBy(removed, keyOf);
    for (const [key, group] of groupBy(added, keyOf)) {
      const olds = candidates.get(key) ?? [];
      if (onlyUnique && olds.length + group.length !== 2) continue;
      for (const [index, now] of group.entries()) {
        const old = olds[index];
        if (old && removed.delete(old) && added.delete(now)) pairs.push({ before: old, after: now });
      }
    }
  }
  pairBy(({ deployment, detail, launch }) => [deployment, detail, launch.kv, launch.router]);
  pairBy(({ deployment, launch }) => [deployment, launch.kv]);
  pairBy(({ deployment }) => [deployment]);
  pairBy(({ launch, gpus }) => [gpus, ...workersOf(launch).map(({ role }) => role)], { onlyUnique: true });
  return { pairs, added: [...added], removed: [...removed] };
}

/** The slots by deployment, in the order of the lane that they belong to. */
export function groupSlots(slots: readonly Slot[], lanePoints: readonly Point[]): PointGroup[] {
  const deployments = [...groupBy(lanePoints, ({ deploymentId }) => deploymentId).values()];
  return deployments.flatMap((points) => {
    const [{ deploymentId, deployment, detail }] = points;
    const own = slots.filter(({ point }) => point.deploymentId === deploymentId);
    if (own.length === 0) return [];
    const hasTwin = deployments.filter(([other]) => other.deployment === deployment).length > 1;
    return {
      deployment: hasTwin && detail ? `${deployment} · ${detail}` : deployment,
      concs: ascending(unique(own.map(({ conc }) => conc))),
      whole: own.length === slotsOf(points).length,
    };
  });
}
