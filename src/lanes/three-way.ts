import { unique } from "../model/collections.ts";
import { LaneError, UsageError } from "../model/errors.ts";
import type { MasterConfig } from "../upstream/master-config.ts";
import { isSameLane } from "./compare.ts";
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
}

/** Whether to look at a key of this master config. */
export type KeyFilter = (key: string, master: MasterConfig) => boolean;

type LaneVerdict = Exclude<keyof ThreeWay, "base">;

/** A pull request that is newer than the pin also holds what main has done since, and that is not its own work. */
async function branchPointAfterPin({ repository, pin }: Upstream, head: string): Promise<string | undefined> {
  const tip = await repository.resolve().catch((error) => (error instanceof UsageError ? pin : Promise.reject(error)));
  const point = tip === pin ? undefined : await repository.mergeBase(tip, head);
  return point && point !== head && (await repository.isAncestor(pin, point)) ? point : undefined;
}

/** Throws a LaneError where the commit has no merge base or no readable master config, or is over budget. */
export async function compareThreeWay(
  upstream: Upstream,
  head: string,
  isWanted: KeyFilter = () => true,
): Promise<ThreeWay> {
  const { repository, reader, pin } = upstream;
  const base = await repository.mergeBase(pin, head);
  if (!base) throw new LaneError("it shares no history with the pin (a shallow clone needs `git fetch --unshallow`)");
  const [atBase, atHead, atPin] = await Promise.all([
    reader.masterAt(base),
    reader.masterAt(head),
    reader.masterAt(pin),
  ]);

  const branchedAt = (base === pin && (await branchPointAfterPin(upstream, head))) || base;

  const judge = async (key: string): Promise<LaneVerdict[]> => {
    if (await isSameLane(upstream, key, branchedAt, head)) return [];
    if (branchedAt !== base && (await isSameLane(upstream, key, base, head))) return [];
    const mainKeptIt = await isSameLane(upstream, key, base, pin);
    if (!atHead.keys.includes(key)) {
      if (!atPin.keys.includes(key)) return ["alreadyOnMain"];
      return mainKeptIt ? ["retired"] : ["retired", "retiredAfterChange"];
    }
    if (mainKeptIt) return [atBase.keys.includes(key) ? "changed" : "added"];
    return [(await isSameLane(upstream, key, head, pin)) ? "alreadyOnMain" : "stale"];
  };

  const keys = unique([atBase, atHead].flatMap((master) => master.keys.filter((key) => isWanted(key, master)))).sort();
  await requireWithinBudget(upstream, branchedAt, head, keys);
  const verdicts = await Promise.all(keys.map(judge));
  const having = (verdict: LaneVerdict): string[] => keys.filter((_, index) => verdicts[index]?.includes(verdict));
  return {
    base: branchedAt,
    added: having("added"),
    changed: having("changed"),
    retired: having("retired"),
    retiredAfterChange: having("retiredAfterChange"),
    stale: having("stale"),
    alreadyOnMain: having("alreadyOnMain"),
  };
}
