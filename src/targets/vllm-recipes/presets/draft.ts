import type { JsonObject } from "../../../model/json-value.ts";
import type { Role } from "../../../model/launch.ts";
import { isRecord, sameData } from "../../../model/same-data.ts";
import { editBetween, sameValues } from "../builder/json-edit.ts";
import type { BuilderCommand, Choices, Delta, Edits, Pool, PresetEnv } from "../builder/preset.ts";
import { ADDRESS_FLAGS } from "../builder/strategies.ts";
import { type Flag, flagsOf, WIRED } from "../builder/tokens.ts";

/** Edits with every list as a map by flag, so that what several of them share can be told flag by flag. */
type DraftEdits = {
  args?: Record<string, string[]>;
  env?: PresetEnv;
  remove_args?: Record<string, true>;
  json_args?: Record<string, JsonObject>;
};

export type PresetDraft = DraftEdits & Omit<Choices, "roles"> & { roles?: Partial<Record<Role, Pool & DraftEdits>> };

/** The builder's own address stays, whether a strategy or the recipe states it, unless the worker has one. */
export function isOwnAddress({ name }: Flag, wanted: Flag[]): boolean {
  return ADDRESS_FLAGS.includes(name) && wanted.every((flag) => flag.name !== name);
}

export function agrees(shown: Flag, wanted: Flag): boolean {
  return shown.name === wanted.name && (shown.values[0] === WIRED || sameValues(shown.values, wanted.values));
}

/** `toggled` names the flags of the features and the KV offload that are on. They outrank `args`, so only a JSON edit can change them. */
export function editsBetween(baseline: BuilderCommand, wanted: BuilderCommand, toggled: string[]): DraftEdits {
  const edits: Required<DraftEdits> = { args: {}, env: {}, remove_args: {}, json_args: {} };
  const [inherited, flags] = [flagsOf(baseline.args), flagsOf(wanted.args)];
  for (const flag of flags) {
    if (inherited.some((each) => agrees(each, flag))) continue;
    const old = inherited.findLast(({ name, token }) => name === flag.name && !token.includes("="));
    const edit = old?.token.startsWith("--") && editBetween(old.values, flag.values);
    const isBetter = toggled.includes(flag.name) || JSON.stringify(edit ?? "").length < flag.values.join().length / 2;
    if (old && edit && isBetter) edits.json_args[old.token] = edit;
    else edits.args[old?.token ?? flag.token] = flag.values;
  }
  for (const old of inherited) {
    const isRestated = old.token in edits.args || old.token in edits.json_args;
    const isWanted = isRestated || flags.some((flag) => agrees(old, flag)) || isOwnAddress(old, flags);
    if (!isWanted && old.token.startsWith("--")) edits.remove_args[old.token] = true;
  }
  const env = Object.entries(wanted.env).filter(
    ([name, value]) => baseline.env[name] !== value && baseline.env[name] !== WIRED,
  );
  return { ...edits, env: Object.fromEntries(env) };
}

function common(values: unknown[]): unknown {
  const [first] = values;
  if (values.every((value) => sameData(value, first))) return first;
  if (!isRecord(first) || !values.every(isRecord)) return undefined;
  const shared = Object.keys(first).map((key) => [key, common(values.map((value) => value[key]))]);
  return mapOrNothing(shared);
}

function remainder(value: unknown, shared: unknown): unknown {
  if (sameData(value, shared)) return undefined;
  if (!isRecord(value) || !isRecord(shared)) return value;
  return mapOrNothing(Object.entries(value).map(([key, each]) => [key, remainder(each, shared[key])]));
}

function mapOrNothing(entries: unknown[][]): unknown {
  const kept = entries.filter(([, value]) => value !== undefined);
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

/** What all the drafts share, and what is left of each. */
export function factored(drafts: PresetDraft[]): { shared: PresetDraft; own: PresetDraft[] } {
  const shared = common(drafts) ?? {};
  return { shared, own: drafts.map((draft) => remainder(draft, shared) ?? {}) };
}

function listed({ args = {}, env = {}, remove_args = {}, json_args = {} }: DraftEdits): Edits {
  const tokens = Object.entries(args).flatMap(([flag, values]) => [flag, ...values]);
  const edits = { args: tokens, env, remove_args: Object.keys(remove_args), json_args };
  return Object.fromEntries(Object.entries(edits).filter(([, value]) => Object.keys(value).length > 0));
}

/** In upstream's form and order, without empty fields. */
export function deltaOf({ image, tp, select, roles = {}, ...edits }: PresetDraft): Delta {
  const pools = Object.entries(roles).map(([role, { nodes, parallelism, ...own }]) => [
    role,
    mapOrNothing(Object.entries({ nodes, parallelism, ...listed(own) })),
  ]);
  return mapOrNothing(Object.entries({ image, tp, select, ...listed(edits), roles: mapOrNothing(pools) })) ?? {};
}
