import type { Role } from "../../../model/launch.ts";
import { offloadLayer } from "./connectors.ts";
import { edited, merged } from "./json-edit.ts";
import type { BuilderCommand, Delta, Edits, PresetEnv } from "./preset.ts";
import type { Extras, Feature, Mode } from "./recipe.ts";
import { allows, type BuilderScope, dcpSizes, forGeneration, forGpu, isGatedOff } from "./scope.ts";
import { droppedVariables, strategyLayer } from "./strategies.ts";
import { deduplicated, hyphenated, isValue, valueOfFlag, without } from "./tokens.ts";

// The command that upstream's builder shows for a preset. Later layers win.

type Layer = { args?: string[] | null; env?: PresetEnv | null } | null | undefined;

export const RUST_FRONTEND = "VLLM_USE_RUST_FRONTEND";

function extra(extras: Extras | null | undefined): Layer {
  return { args: extras?.extra_args, env: extras?.extra_env };
}

/** A strategy's entry for the generation replaces both the recipe's and the variant's. */
function generationLayers({ recipe, gpu, variant, strategy }: BuilderScope): Layer[] {
  const own = forGeneration(recipe.strategy_overrides?.[strategy]?.hardware_overrides, gpu);
  if (own) return [extra(own)];
  return [recipe, recipe.variants[variant]].map((owner) => extra(forGeneration(owner?.hardware_overrides, gpu)));
}

function layersOf(scope: BuilderScope, delta: Delta, role: Role): Layer[] {
  const { recipe, gpu } = scope;
  const variant = recipe.variants[scope.variant];
  const strategy = recipe.strategy_overrides?.[scope.strategy];
  const pool = role === "agg" ? undefined : strategy?.[role];
  const stated = role === "agg" ? strategy : pool;
  const offload = offloadLayer(scope, delta.select?.kv_offload);
  return [
    { args: recipe.model.base_args, env: recipe.model.base_env },
    extra(variant),
    extra(variant?.hardware_overrides?.[gpu.id]),
    strategyLayer(scope, delta, role),
    { env: offload.env },
    { env: strategy?.env },
    { args: stated?.extra_args, env: role === "agg" ? strategy?.extra_env : pool?.env },
    { args: stated?.vllm_args },
    ...generationLayers(scope),
    extra(strategy?.hardware_overrides?.[gpu.id]),
    delta,
    extra(pool?.hardware_overrides?.[gpu.id]),
    delta.roles?.[role],
    ...featureLayers(scope, delta.select?.features),
    { args: offload.args },
    { env: delta.select?.frontend === "rust" ? { [RUST_FRONTEND]: "1" } : {} },
  ];
}

/** Removals and JSON edits come after every layer, so they reach the flags of features too. */
function withEdits(tokens: string[], { remove_args = [], json_args = {} }: Edits = {}): string[] {
  const args = without(tokens, remove_args);
  for (const [flag, edit] of Object.entries(json_args)) {
    const at = args.findLastIndex((token, index) => hyphenated(token) === hyphenated(flag) && isValue(args[index + 1]));
    const value = args[at + 1];
    if (at >= 0 && value) args[at + 1] = edited(value, edit);
  }
  return args;
}

function withQualifiedDcp(args: string[], scope: BuilderScope, size = 1): string[] {
  const sizes = dcpSizes(scope);
  const tensor = Number(valueOfFlag(args, "--tensor-parallel-size") ?? 1);
  const fits = scope.recipe.decode_context_parallel?.match_tp ? tensor === size : tensor % size === 0;
  const isKept = sizes.length === 0 || (sizes.includes(size) && fits);
  return isKept ? args : without(args, ["--decode-context-parallel-size", "--dcp-comm-backend"]);
}

/** The builder's command for a delta. A delta without edits gives the baseline that edits are made against. */
export function buildCommand(scope: BuilderScope, delta: Delta, role: Role): BuilderCommand {
  const layers = layersOf(scope, delta, role);
  const layered = layers.flatMap((layer) => layer?.args ?? []);
  const args = withEdits(withEdits(layered, delta), delta.roles?.[role]);
  const dropped = droppedVariables(scope);
  const env = layers.flatMap((layer) => Object.entries(layer?.env ?? {})).filter(([name]) => !dropped.includes(name));
  return { args: deduplicated(args), env: Object.fromEntries(env) };
}

/** The command that a reader sees, after the builder's final adjustment of decode context parallelism. */
export function shownCommand(scope: BuilderScope, delta: Delta, role: Role): BuilderCommand {
  const { args, env } = buildCommand(scope, delta, role);
  return { args: withQualifiedDcp(args, scope, delta.select?.dcp), env };
}

function joined(preset: Edits = {}, point: Edits = {}): Edits {
  return {
    ...(merged(preset, point) as Edits),
    args: [...(preset.args ?? []), ...(point.args ?? [])],
    remove_args: [...(preset.remove_args ?? []), ...(point.remove_args ?? [])],
  };
}

/** The preset with one point's delta applied. */
export function atPoint(preset: Delta, point: Delta): Delta {
  const prefill = joined(preset.roles?.prefill, point.roles?.prefill);
  return { ...joined(preset, point), roles: { prefill, decode: joined(preset.roles?.decode, point.roles?.decode) } };
}

function layerOf(mode: Mode, { gpu }: BuilderScope): BuilderCommand {
  const override = forGpu(mode.hardware_overrides, gpu);
  return { args: override?.args ?? mode.args ?? [], env: override?.env ?? mode.env ?? {} };
}

/** The ways to turn a feature on, by their value in `select.features`, and what each adds. */
export function waysOn(feature: Feature, scope: BuilderScope): Map<true | string, BuilderCommand> {
  if (!allows(feature.strategies, scope.strategy) || isGatedOff(feature.hardware, scope.gpu)) return new Map();
  if (!feature.modes) return new Map([[true, layerOf(feature, scope)]]);
  const modes = Object.entries(feature.modes).filter(
    ([, mode]) => allows(mode.variants, scope.variant) && !isGatedOff(mode.hardware, scope.gpu),
  );
  return new Map(modes.map(([key, mode]) => [key, layerOf(mode, scope)]));
}

/** Our presets state every feature, so the recipe's defaults play no part. */
export function featureLayers(scope: BuilderScope, chosen: Record<string, boolean | string> = {}): BuilderCommand[] {
  return Object.entries(scope.recipe.features ?? {}).flatMap(([name, feature]) => {
    const way = chosen[name];
    return (way && waysOn(feature, scope).get(way)) || [];
  });
}
