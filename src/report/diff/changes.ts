import { workersOf } from "../../model/args.ts";
import { ascending, groupBy, remember, unique } from "../../model/collections.ts";
import type { Point } from "../../model/page.ts";
import { CHANGE_KINDS, type Change, type PointGroup } from "../../model/report.ts";
import { type Difference, identityOf } from "./difference.ts";
import { comparePoints, type PointDifferences } from "./points.ts";

export interface PointListComparison extends Matching {
  pairs: { before: PointAtConc; after: PointAtConc; differences: PointDifferences }[];
  after: readonly Point[];
}

interface Sighting {
  difference: Difference;
  /** An index into the comparison's pairs. */
  pair: number;
  variant?: string;
}

export function comparePointLists(before: readonly Point[], after: readonly Point[]): PointListComparison {
  const matching = matchSlots(before, after);
  const compared = new Map<Point, Map<Point, PointDifferences>>();
  const pairs = matching.pairs.map((pair) => {
    const [old, now] = [pair.before.point, pair.after.point];
    const withOld = remember(compared, old, () => new Map());
    return { ...pair, differences: remember(withOld, now, () => comparePoints(old, now)) };
  });
  const position = ({ after: slot }: Matching["pairs"][number]): number => after.indexOf(slot.point);
  return { ...matching, pairs: pairs.sort((a, b) => position(a) - position(b)), after };
}

export function changesOf(comparison: PointListComparison, part: "submitted" | "derived" | "provenance"): Change[] {
  const sightings = comparison.pairs.flatMap(({ differences }, pair): Sighting[] =>
    part === "derived"
      ? [...differences.derived].flatMap(([variant, list]) => list.map((difference) => ({ difference, pair, variant })))
      : differences[part].map((difference) => ({ difference, pair })),
  );
  const changes = [...groupBy(sightings, ({ difference }) => identityOf(difference)).values()].flatMap((group) =>
    stateOnce(group, comparison),
  );
  const bySetting = groupBy(changes, ({ kind, name, path }) => JSON.stringify([kind, name, path]));
  return [...bySetting.values()].flat().sort((a, b) => CHANGE_KINDS.indexOf(a.kind) - CHANGE_KINDS.indexOf(b.kind));
}

/** Joins the variants, and then the processes, in which one difference occurs at the same points. */
function stateOnce(sightings: [Sighting, ...Sighting[]], comparison: PointListComparison): Change[] {
  const places = [...groupBy(sightings, ({ difference, variant }) => `${difference.process}\n${variant}`).values()].map(
    (group) => ({
      process: group[0].difference.process,
      variant: group[0].variant,
      pairs: unique(group.map(({ pair }) => pair)),
    }),
  );
  const ofProcess = [...groupBy(places, ({ process, pairs }) => `${process}\n${pairs}`).values()].map((group) => ({
    ...group[0],
    variants: group.flatMap(({ variant }) => variant ?? []),
  }));
  const { process: _, ...difference } = sightings[0].difference;
  return [...groupBy(ofProcess, ({ variants, pairs }) => `${variants}\n${pairs}`).values()].map((group) => {
    const [{ pairs, variants }] = group;
    const slots = pairs.flatMap((index) => comparison.pairs[index]?.after ?? []);
    return {
      ...difference,
      processes: group.flatMap(({ process }) => process ?? []),
      points: groupSlots(slots, comparison.after),
      scope: scopeOf(pairs.length, comparison),
      variants,
    };
  });
}

function scopeOf(count: number, { pairs, added }: PointListComparison): Change["scope"] {
  if (count < pairs.length) return "some";
  return added.length > 0 ? "kept" : "all";
}

/** One concurrency of a point. Points split and merge between syncs, so these are what is matched. */
interface PointAtConc {
  point: Point;
  conc: number;
}

interface Matching {
  pairs: { before: PointAtConc; after: PointAtConc }[];
  added: PointAtConc[];
  removed: PointAtConc[];
}

export function slotsOf(points: readonly Point[]): PointAtConc[] {
  return points.flatMap((point) => point.concs.map((conc) => ({ point, conc })));
}

/** Pairs equal concurrencies: first within one deployment, then wherever only one candidate is left on each side. */
export function matchSlots(before: readonly Point[], after: readonly Point[]): Matching {
  const [removed, added] = [new Set(slotsOf(before)), new Set(slotsOf(after))];
  const pairs: Matching["pairs"] = [];
  function pairBy(identify: (point: Point) => unknown[], { onlyUnique = false } = {}): void {
    const keyOf = ({ point, conc }: PointAtConc): string => [conc, ...identify(point)].join("\n");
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
export function groupSlots(slots: readonly PointAtConc[], lanePoints: readonly Point[]): PointGroup[] {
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
