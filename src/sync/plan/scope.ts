import { orLaneError } from "../../lanes/reader.ts";
import type { Upstream } from "../../lanes/upstream.ts";
import { unique } from "../../model/collections.ts";
import { LaneError, UsageError } from "../../model/errors.ts";
import type { Finding } from "../../model/outcome.ts";
import { sameData } from "../../model/same-data.ts";
import { nearestWord } from "../../model/suggest.ts";
import type { LaneConfig } from "../../model/upstream.ts";
import type { Claim } from "../overlay/claims.ts";
import type { Previous } from "../previous.ts";

/** The lanes that a sync may change. */
export interface Scope {
  isWhole: boolean;
  has(key: string): boolean;
  /** Main's keys to read: those in scope, and those that may lend them a KV tier. */
  mainKeys: string[];
}

/** Adds what the last sync found in the lanes that this one leaves alone. */
export function withStandingFindings(found: Finding[], { report }: Previous, scope: Scope): Finding[] {
  const standing = (report?.findings ?? [])
    .filter(({ lane, check }) => lane && !check && !scope.has(lane))
    .map(({ new: _, ...finding }) => finding);
  return [...found, ...standing.filter((finding) => !found.some((each) => sameData(each, finding)))];
}

export async function scopeOf(
  upstream: Upstream,
  named: string[],
  claims: Claim[],
  remembered: string[],
): Promise<Scope> {
  const { reader, pin } = upstream;
  const { keys } = await reader.masterAt(pin);
  if (named.length === 0) return { isWhole: true, has: () => true, mainKeys: keys };

  const known = unique([
    ...keys,
    ...remembered,
    ...claims.flatMap(({ outcome }) => [...outcome.added, ...outcome.stale]),
  ]);
  const unknown = named.find((key) => !known.includes(key));
  if (unknown !== undefined) {
    const nearest = nearestWord(unknown, known);
    const fix = nearest ? `Did you mean ${nearest}?` : "Check the key, or add the --overlay that brings it.";
    throw new UsageError(`--lane ${unknown}: no such AgentX key at ${pin.slice(0, 12)} or in an overlay. ${fix}`);
  }

  const configAt = async (key: string): Promise<LaneConfig | LaneError> => {
    const commit = claims.find(({ outcome }) => outcome.added.includes(key))?.outcome.head ?? pin;
    return orLaneError(async () => (await reader.masterAt(commit)).lane(key));
  };
  const familyOf = async (key: string): Promise<string> => {
    const config = await configAt(key);
    return config instanceof LaneError ? key : `${config.modelPrefix} ${config.hardware}`;
  };
  const wanted = await Promise.all(named.map(familyOf));
  const families = await Promise.all(keys.map(familyOf));
  return {
    isWhole: false,
    has: (key) => named.includes(key),
    mainKeys: keys.filter((key, index) => named.includes(key) || wanted.includes(families[index] ?? "")),
  };
}
