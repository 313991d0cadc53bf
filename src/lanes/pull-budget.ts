import { Budget, type Cost } from "../model/budget.ts";
import { LaneError } from "../model/errors.ts";
import { pointCount } from "../model/lanes.ts";
import { attemptSync, valueIfOk } from "../model/result.ts";
import { hasSameInputs } from "./compare.ts";
import type { Upstream } from "./pin.ts";

const MAX_NEW_LANES = 200;
/** Keeps the shell's threads busy, and wastes little on a pull request that is then refused. */
const LANES_AHEAD = 4;

/**
 * Throws a LaneError if the lanes that read something new at `head` cost too much together. They are counted in the
 * order of their keys, at the cost of their first render, so the cache has no say in the verdict.
 */
export async function requireWithinBudget(
  upstream: Upstream,
  base: string,
  head: string,
  keys: string[],
): Promise<void> {
  const { reader } = upstream;
  const [atBase, atHead] = await Promise.all([reader.masterAt(base), reader.masterAt(head)]);
  const [before, after] = [new Set(atBase.keys), new Set(atHead.keys)];
  const present = keys.filter((key) => after.has(key)).sort();
  if (present.filter((key) => !before.has(key)).length > MAX_NEW_LANES) {
    throw new LaneError(`it adds over ${MAX_NEW_LANES} lanes`);
  }

  const budget = new Budget("pull");
  const isSame = await Promise.all(present.map((key) => hasSameInputs(upstream, key, base, head, "all")));
  const touched = present.filter((_, index) => !isSame[index]);
  const spend = (key: string, cost: Cost): void => {
    const spent = attemptSync(() => budget.spend(cost));
    if (!spent.ok) throw new LaneError(`${spent.reason}, from ${key} on`);
  };
  for (const key of touched) {
    const rows = valueIfOk(attemptSync(() => atHead.lane(key)))?.rows ?? [];
    spend(key, { points: pointCount(rows) });
  }
  for (const [index, key] of touched.entries()) {
    for (const next of touched.slice(index, index + LANES_AHEAD)) reader.renderLane(head, next).catch(() => undefined);
    spend(key, await reader.costOf(head, key));
  }
}
