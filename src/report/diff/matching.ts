import { workersOf } from "../../model/args.ts";
import { ascending, groupBy, sortedByCosts, unique } from "../../model/collections.ts";
import { pointCount } from "../../model/lanes.ts";
import type { Point } from "../../model/page.ts";
import type { NewPoint, PointGroup } from "../../model/report.ts";
import { compareLaunches } from "./launches.ts";

/** One concurrency of a point. Points split and merge between syncs, so these are what is matched. */
interface Slot {
  point: Point;
  conc: number;
}

export interface SlotPair {
  before: Slot;
  after: Slot;
}

export interface Matching {
  pairs: SlotPair[];
  added: Slot[];
  removed: Slot[];
}

/** An added slot, as `after`, and the one that it is compared with. */
export interface Counterpart extends SlotPair {
  relation: NewPoint["relation"];
}

export function slotsOf(points: readonly Point[]): Slot[] {
  return points.flatMap((point) => point.concs.map((conc) => ({ point, conc })));
}

/** Pairs equal concurrencies of one shape, the most alike first. Equal commands are one shape under any label. */
export function matchSlots(before: readonly Point[], after: readonly Point[]): Matching {
  const [removed, added] = [new Set(slotsOf(before)), new Set(slotsOf(after))];
  const pairs: SlotPair[] = [];
  function pairBy(identify: (point: Point) => unknown[]): void {
    const keyOf = ({ point, conc }: Slot): string => [conc, ...identify(point)].join("\n");
    const candidates = groupBy(removed, keyOf);
    for (const [key, group] of groupBy(added, keyOf)) {
      for (const [index, now] of group.entries()) {
        const old = candidates.get(key)?.[index];
        if (old && removed.delete(old) && added.delete(now)) pairs.push({ before: old, after: now });
      }
    }
  }
  pairBy(({ deployment, detail, launch }) => [deployment, detail, launch.kv, launch.router]);
  pairBy(({ deployment, launch }) => [deployment, launch.kv]);
  pairBy(({ deployment }) => [deployment]);
  pairBy(({ launch }) => [JSON.stringify([launch.processes, launch.files])]);
  return { pairs, added: [...added], removed: [...removed] };
}

/**
 * Gives each added slot the nearest old one of its shape, or that one's successor where it is kept. The first slot of a
 * new shape gets the most alike of any shape, and the others get that first one.
 */
export function counterpartsOf({ pairs, added, removed }: Matching): Counterpart[] {
  const successors = new Map(pairs.map(({ before, after }) => [before, after]));
  const oldByShape = groupBy([...successors.keys(), ...removed], ({ point }) => point.deployment);
  const found = added.flatMap((after): Counterpart[] => {
    const before = nearest(after, oldByShape.get(after.point.deployment) ?? []);
    if (!before) return [];
    const sibling = successors.get(before);
    return [{ before: sibling ?? before, after, relation: sibling ? "sibling" : "moved" }];
  });
  const known = [...successors.values(), ...found.map(({ after }) => after)];
  const ofNewShapes = added.filter(({ point }) => !oldByShape.has(point.deployment));
  for (const [first, ...others] of groupBy(ofNewShapes, ({ point }) => point.deploymentId).values()) {
    const before = mostAlike(first, [...known, ...removed]);
    if (!before) continue;
    found.push({ before, after: first, relation: removed.includes(before) ? "former" : "sibling" });
    found.push(...others.map((after): Counterpart => ({ before: first, after, relation: "sibling" })));
    known.push(first);
  }
  return found;
}

/** Concurrencies grow by factors, so their distance is a ratio. The same KV tier counts for more than any distance. */
function nearest({ point, conc }: Slot, candidates: Slot[]): Slot | undefined {
  return sortedByCosts(candidates, (other) => [
    other.point.launch.kv !== point.launch.kv,
    Math.abs(Math.log(other.conc / conc)),
    other.point.detail !== point.detail,
  ])[0];
}

function mostAlike(slot: Slot, candidates: Slot[]): Slot | undefined {
  const rolesOf = ({ launch }: Point): string => unique(workersOf(launch).map(({ role }) => role)).join();
  const deployments = groupBy(candidates, ({ point }) => `${point.deploymentId} ${point.deployment}`);
  const nearestOfEach = [...deployments.values()].flatMap((group) => nearest(slot, group) ?? []);
  return sortedByCosts(nearestOfEach, ({ point, conc }) => [
    rolesOf(point) !== rolesOf(slot.point),
    compareLaunches(point.launch, slot.point.launch).length + Number(point.image !== slot.point.image),
    Math.abs(Math.log(conc / slot.conc)),
  ])[0];
}

/** The slots by deployment, in the order of the lane that they belong to. */
export function groupSlots(slots: readonly Slot[], lanePoints: readonly Point[]): PointGroup[] {
  const deployments = [...groupBy(lanePoints, ({ deploymentId }) => deploymentId).values()];
  return deployments.flatMap((points) => {
    const [{ deploymentId, deployment, detail }] = points;
    const own = slots.filter(({ point }) => point.deploymentId === deploymentId);
    if (own.length === 0) return [];
    const twins = deployments.filter(([other]) => other.deployment === deployment);
    const marks = detail
      .split(" · ")
      .filter((mark) => !twins.every(([twin]) => twin.detail.split(" · ").includes(mark)));
    return {
      deployment: [deployment, ...marks].filter(Boolean).join(" · "),
      ...(marks.length > 0 && { shape: deployment }),
      deploymentId,
      concs: ascending(unique(own.map(({ conc }) => conc))),
      whole: own.length === pointCount(points),
    };
  });
}
