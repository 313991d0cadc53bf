import { unique } from "../model/collections.ts";
import { LaneError, UsageError } from "../model/errors.ts";
import { fits, type LaneFacts, type LaneFilter } from "../model/pipeline/lane-filter.ts";
import { attempt } from "../model/result.ts";
import { layoutOf } from "../upstream/layout.ts";
import { isSameLane } from "./compare.ts";
import { factsAt } from "./facts.ts";
import type { Upstream } from "./pin.ts";
import { requireWithinBudget } from "./pull-budget.ts";
import { possiblyTouched } from "./touched.ts";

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

/**
 * Where a commit's own work starts. One that is newer than the pin also holds what main has done since, so it starts
 * later than its merge base with the pin. Undefined if the two share no history.
 */
export async function branchPointOf({ repository, pin }: Upstream, head: string): Promise<string | undefined> {
  const base = await repository.mergeBase(pin, head);
  if (base !== pin) return base;
  const tip = await attempt(() => repository.resolve(), UsageError);
  const later = tip.ok ? await repository.mergeBase(tip.value, head) : undefined;
  return later && later !== head && (await repository.isAncestor(pin, later)) ? later : base;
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
  const [base, branchedAt] = await Promise.all([repository.mergeBase(pin, head), branchPointOf(upstream, head)]);
  if (!base || !branchedAt) {
    throw new LaneError("it shares no history with the pin (a shallow clone needs `git fetch --unshallow`)");
  }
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
  const touched = await reader.remember(["touched", branchedAt, head, filters], async () => {
    // A pull request from before upstream had master configs touches no lane.
    const layouts = [branchedAt, head].map(async (commit) => {
      const tree = await repository.tree(commit);
      return attempt(() => layoutOf(tree));
    });
    if ((await Promise.all(layouts)).every(({ ok }) => !ok)) return [];
    const wanted = await lanesAt(upstream, [branchedAt, head], (facts) => filters.some((each) => fits(each, facts)));
    const candidates = await possiblyTouched(upstream, [...wanted.keys()], branchedAt, head);
    await requireWithinBudget(upstream, branchedAt, head, candidates);
    const differing = await differingLanes(upstream, candidates, branchedAt, head);
    return differing.flatMap((key) => wanted.get(key) ?? []);
  });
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

/** The lanes that fit every filter, and that main has changed since a commit. Main is trusted, so no budget applies. */
export function changedOnMainSince(upstream: Upstream, commit: string, filters: LaneFilter[]): Promise<string[]> {
  const { reader, pin } = upstream;
  return reader.remember(["changed on main", commit, pin, filters], async () => {
    const wanted = await lanesAt(upstream, [commit, pin], (facts) => filters.every((each) => fits(each, facts)));
    return differingLanes(upstream, [...wanted.keys()], commit, pin);
  });
}

async function lanesAt(
  { reader }: Upstream,
  commits: string[],
  isWanted: (facts: LaneFacts) => boolean,
): Promise<Map<string, LaneFacts>> {
  const masters = unique(await Promise.all(commits.map(reader.masterAt)));
  const lanes = masters.flatMap((master) => master.keys.map((key) => [key, factsAt(master, key)] as const));
  return new Map(lanes.filter(([, facts]) => isWanted(facts)));
}

async function differingLanes(upstream: Upstream, keys: string[], a: string, b: string): Promise<string[]> {
  const isSame = await Promise.all(keys.map((key) => isSameLane(upstream, key, a, b)));
  return keys.filter((_, index) => !isSame[index]).sort();
}
