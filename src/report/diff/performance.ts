import { ascending, unique } from "../../model/collections.ts";
import { type Position, paretoFrontier } from "../../model/frontier.ts";
import type { Point } from "../../model/page.ts";
import type { Performance } from "../../model/report.ts";
import { sameData } from "../../model/same-data.ts";

/** Undefined unless both sides are measured, and their frontiers differ. */
export function comparePerformance(oldPoints: readonly Point[], newPoints: readonly Point[]): Performance | undefined {
  const [before, after] = [frontierOf(oldPoints), frontierOf(newPoints)];
  if (before.length === 0 || after.length === 0 || sameData(before, after)) return undefined;
  const highest = (axis: keyof Position): Performance["peakThroughput"] => ({
    before: Math.max(...before.map((position) => position[axis])),
    after: Math.max(...after.map((position) => position[axis])),
  });
  return {
    peakThroughput: highest("y"),
    bestInteractivity: highest("x"),
    matched: matchedThroughput(before, after),
    curves: { before, after },
  };
}

function frontierOf(points: readonly Point[]): Position[] {
  const positions = points
    .flatMap(({ measurements }) => measurements)
    .map(({ metrics: { p90_intvty: x = 0, tput_per_gpu: y = 0 } }) => ({ x, y }));
  return paretoFrontier(positions.filter(({ x, y }) => x > 0 && y > 0));
}

/** In the middle of the range that both sides measured, and where the new side falls furthest behind, if it does. */
function matchedThroughput(before: Position[], after: Position[]): Performance["matched"] {
  function at(interactivity: number): Performance["matched"] {
    const [old, now] = [before, after].map((curve) => throughputAt(curve, interactivity));
    return old && now ? [{ interactivity, before: old, after: now }] : [];
  }
  // Between two measured values both curves are straight, so their ratio is lowest at one of those values.
  const shared = ascending(unique([...before, ...after].map(({ x }) => x))).flatMap(at);
  const [first, last] = [shared[0], shared.at(-1)];
  if (!first || !last || first === last) return shared;
  const [worst = first] = shared.toSorted((a, b) => a.after / a.before - b.after / b.before);
  const middle = at((first.interactivity + last.interactivity) / 2);
  const isTold = worst.after >= worst.before || worst.interactivity === middle[0]?.interactivity;
  return isTold ? middle : [...middle, worst];
}

/** On the straight line between the two neighbours. Undefined outside the measured range. */
function throughputAt(curve: Position[], x: number): number | undefined {
  const [left, right] = [curve.findLast((each) => each.x <= x), curve.find((each) => each.x >= x)];
  if (!left || !right) return undefined;
  return left.x === right.x ? left.y : left.y + ((right.y - left.y) * (x - left.x)) / (right.x - left.x);
}
