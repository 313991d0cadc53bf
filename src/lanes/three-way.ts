import { LaneError, UsageError } from "../model/errors.ts";
import type { LaneFacts, LaneFilter } from "../model/pipeline/lane-filter.ts";
import { fits } from "../model/pipeline/lane-filter.ts";
import { isSameLane } from "./compare.ts";
import { factsAt } from "./facts.ts";
import type { Upstream } from "./pin.ts";
import { requireWithinBudget } from "./pull-budget.ts";

/** What a pull request's commit does to each lane, judged at its merge base, itself and the pin. */
interface ThreeWay {
  base: string;
  added: string[];
  changed: string[];
  retired: string[];
  /** Retired lanes that main has changed since the merge base. */
  retiredAfterChange: string[];
  stale: string[];
  alreadyOnMain: string[];
  /** Of each of those lanes. */
  facts: LaneFacts[];
}

type LaneVerdict = Exclude<keyof ThreeWay, "base" | "facts">;

/** A pull request that is newer than the pin also holds what main has done since, and that is not its own work. */
async function branchPointAfterPin({ repository, pin }: Upstream, head: string): Promise<string | undefined> {
  const tip = await repository.resolve().catch((error) => (error instanceof UsageError ? pin : Promise.reject(error)));
  const point = tip === pin ? undefined : await repository.mergeBase(tip, head);
  return point && point !== head && (await repository.isAncestor(pin, point)) ? point : undefined;
}

/**
 * Looks at the lanes that fit one of the filters. Throws a LaneError where the commit has no merge base or no readable
 * master config, or is over budget.
 */
export async function compareThreeWay(
  upstream: Upstream,
  head: string,
  filters: LaneFilter[] = [{}],
): Promise<ThreeWay> {
  const { repository, reader, pin } = upstream;
  const base = await repository.mergeBase(pin, head);
  if (!base) throw new LaneError("it shares no history with the pin (a shallow clone needs `git fetch --unshallow`)");
  const branchedAt = (base === pin && (await branchPointAfterPin(upstream, head))) || base;
  const has = async (commit: string, key: string): Promise<boolean> =>
    (await reader.masterAt(commit)).keys.includes(key);

  const judge = async (key: string): Promise<LaneVerdict[]> => {
    if (branchedAt !== base && (await isSameLane(upstream, key, base, head))) return [];
    const mainKeptIt = await isSameLane(upstream, key, base, pin);
    if (!(await has(head, key))) {
      if (!(await has(pin, key))) return ["alreadyOnMain"];
      return mainKeptIt ? ["retired"] : ["retired", "retiredAfterChange"];
    }
    if (mainKeptIt) return [(await has(base, key)) ? "changed" : "added"];
    return [(await isSameLane(upstream, key, head, pin)) ? "alreadyOnMain" : "stale"];
  };

  // What a pull request touches does not depend on the pin, so it is kept apart and outlasts the pin's moves.
  const touched = await reader.remember(["touched", branchedAt, head, filters], () =>
    touchedLanes(upstream, branchedAt, head, filters),
  );
  const keys = touched.map(({ lane = "" }) => lane);
  const verdicts = await reader.remember(["verdicts", branchedAt, base, head, pin, keys], () =>
    Promise.all(keys.map(judge)),
  );
  const having = (verdict: LaneVerdict): string[] => keys.filter((_, index) => verdicts[index]?.includes(verdict));
  return {
    base: branchedAt,
    added: having("added"),
    changed: having("changed"),
    retired: having("retired"),
    retiredAfterChange: having("retiredAfterChange"),
    stale: having("stale"),
    alreadyOnMain: having("alreadyOnMain"),
    facts: touched.filter((_, index) => verdicts[index]?.length),
  };
}

async function touchedLanes(
  upstream: Upstream,
  base: string,
  head: string,
  filters: LaneFilter[],
): Promise<LaneFacts[]> {
  const masters = await Promise.all([base, head].map(upstream.reader.masterAt));
  const wanted = masters
    .flatMap((master) => master.keys.map((key) => [key, factsAt(master, key)] as const))
    .filter(([, facts]) => filters.some((filter) => fits(filter, facts)));
  const facts = new Map(wanted);
  const keys = [...facts.keys()].sort();
  await requireWithinBudget(upstream, base, head, keys);
  const isSame = await Promise.all(keys.map((key) => isSameLane(upstream, key, base, head)));
  return keys.flatMap((key, index) => (isSame[index] ? [] : (facts.get(key) ?? [])));
}
