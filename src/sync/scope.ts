import { factsAt } from "../lanes/facts.ts";
import type { Upstream } from "../lanes/pin.ts";
import { ENGINES } from "../launch/engines/index.ts";
import { UsageError } from "../model/errors.ts";
import type { Pipeline } from "../model/pipeline/index.ts";
import { factsOfLane, fits, type LaneFacts, type LaneFilter } from "../model/pipeline/lane-filter.ts";
import { nearestWord } from "../model/suggest.ts";
import type { ScopeChoices } from "../model/sync.ts";
import type { Claim } from "./overlay/claims.ts";
import type { Previous } from "./previous.ts";

/** The lanes that a command is about. The others keep their data, and may still be read as donors. */
export interface SyncScope {
  isWhole: boolean;
  /** Whether this command may change the lane. */
  has(key: string): boolean;
  /** `--lane` is for one step of a longer change, so it does not narrow the report. */
  isReported(key: string): boolean;
  /** Main's keys to read: those in scope, and those that may be their donors. */
  mainKeys: string[];
}

export const WHOLE_SCOPE = { isWhole: true, has: () => true, isReported: () => true };

/** The pipeline's scope, in which an option replaces the field of its name. */
export function filterOf({ upstream: { scope } }: Pipeline, { engines, vendors }: ScopeChoices): LaneFilter {
  const filter = { ...scope, ...(engines?.length && { engine: engines }), ...(vendors?.length && { vendor: vendors }) };
  const known = ENGINES.map(({ id }) => id);
  const unknown = filter.engine?.find((engine) => !known.some((id) => fits({ engine: [engine] }, { engine: id })));
  if (unknown === undefined) return filter;
  const source = engines?.length ? "--engine" : "scope.engine in pipeline/upstream.yaml";
  throw new UsageError(`${source}: there is no engine ${unknown}. The engines are ${known.join(", ")}.`);
}

export async function scopeOf(
  { reader, pin }: Upstream,
  pipeline: Pipeline,
  choices: ScopeChoices,
  overlaying: Promise<{ claims: Claim[] }>,
  previous: Previous,
): Promise<SyncScope> {
  const master = await reader.masterAt(pin);
  const filter = filterOf(pipeline, choices);
  const { lanes: patterns = [] } = choices;
  if ([patterns, ...Object.values(filter)].every((each) => !each?.length)) {
    return { ...WHOLE_SCOPE, mainKeys: master.keys };
  }

  const { claims } = await overlaying;
  const facts = new Map<string, LaneFacts>([
    ...[...previous.shown].map(([lane, { page, kept }]) => [lane, kept ? factsOfLane(kept) : { lane, page }] as const),
    ...claims.flatMap((claim) => claim.facts.map((each) => [each.lane ?? "", each] as const)),
    ...master.keys.map((key) => [key, factsAt(master, key)] as const),
  ]);
  const isReported = (lane: string): boolean => fits(filter, facts.get(lane) ?? { lane });
  const has = (lane: string): boolean => isReported(lane) && fits({ lane: patterns }, { lane });
  refuseEmptyScope([...facts.values()], filter, patterns, pin);

  const familyOf = (key: string): string => {
    const { page, hardware, engine } = facts.get(key) ?? {};
    return page ? `${page} ${hardware} ${engine}` : key;
  };
  const families = new Set([...facts.keys()].filter(has).map(familyOf));
  return { isWhole: false, has, isReported, mainKeys: master.keys.filter((key) => families.has(familyOf(key))) };
}

/** A scope or a `--lane` pattern that no known lane fits is most likely a typing mistake. */
export function refuseEmptyScope(
  known: LaneFacts[],
  filter: LaneFilter,
  patterns: string[] | undefined,
  pin: string,
): void {
  const advice = "Check --engine, --vendor and `scope` in pipeline/upstream.yaml.";
  const inScope = (facts: LaneFacts): boolean => fits(filter, facts);
  for (const pattern of patterns ?? []) {
    const matching = known.filter((facts) => fits({ lane: [pattern] }, facts));
    if (matching.some(inScope)) continue;
    if (matching.length > 0) throw new UsageError(`--lane ${pattern} is outside the scope. ${advice}`);
    const keys = known.flatMap(({ lane }) => lane ?? []);
    const nearest = nearestWord(pattern, keys);
    const fix = nearest ? `Did you mean ${nearest}?` : "Check the key, or add the --overlay that brings it.";
    throw new UsageError(`--lane ${pattern}: no such AgentX key at ${pin.slice(0, 12)} or in an overlay. ${fix}`);
  }
  if (known.length > 0 && !known.some(inScope)) {
    throw new UsageError(`No AgentX lane at ${pin.slice(0, 12)} is in the scope. ${advice}`);
  }
}
