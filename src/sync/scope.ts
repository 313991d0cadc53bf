import type { Upstream } from "../lanes/pin.ts";
import { unique } from "../model/collections.ts";
import { UsageError } from "../model/errors.ts";
import type { Result } from "../model/result.ts";
import { attempt } from "../model/result.ts";
import { nearestWord } from "../model/suggest.ts";
import type { LaneConfig } from "../model/upstream.ts";
import type { Claim } from "./overlay/claims.ts";
import type { Previous } from "./previous.ts";

/** The lanes that a sync may change. */
export interface SyncScope {
  isWhole: boolean;
  has(key: string): boolean;
  /** Main's keys to read: those in scope, and those that may be their donors. */
  mainKeys: string[];
}

export async function scopeOf(
  upstream: Upstream,
  named: string[],
  claims: Claim[],
  previous: Previous,
): Promise<SyncScope> {
  const { reader, pin } = upstream;
  const { keys } = await reader.masterAt(pin);
  if (named.length === 0) return { isWhole: true, has: () => true, mainKeys: keys };

  const known = unique([
    ...keys,
    ...previous.shown.keys(),
    ...claims.flatMap(({ outcome }) => [...outcome.added, ...outcome.stale]),
  ]);
  const unknown = named.find((key) => !known.includes(key));
  if (unknown !== undefined) {
    const nearest = nearestWord(unknown, known);
    const fix = nearest ? `Did you mean ${nearest}?` : "Check the key, or add the --overlay that brings it.";
    throw new UsageError(`--lane ${unknown}: no such AgentX key at ${pin.slice(0, 12)} or in an overlay. ${fix}`);
  }

  const configAt = async (key: string): Promise<Result<LaneConfig>> => {
    const commit = claims.find(({ outcome }) => outcome.added.includes(key))?.outcome.head ?? pin;
    return attempt(async () => (await reader.masterAt(commit)).lane(key));
  };
  const familyOf = async (key: string): Promise<string> => {
    const config = await configAt(key);
    return config.ok ? `${config.value.modelPrefix} ${config.value.hardware}` : key;
  };
  const wanted = await Promise.all(named.map(familyOf));
  const families = await Promise.all(keys.map(familyOf));
  return {
    isWhole: false,
    has: (key) => named.includes(key),
    mainKeys: keys.filter((key, index) => named.includes(key) || wanted.includes(families[index] ?? "")),
  };
}
