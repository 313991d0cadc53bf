import type { Command } from "./preset.ts";
import type { Feature, Mode } from "./recipe.ts";
import { allows, forGpu, isGatedOff, type Scope } from "./scope.ts";

function layerOf(mode: Mode, { gpu }: Scope): Command {
  const override = forGpu(mode.hardware_overrides, gpu);
  return { args: override?.args ?? mode.args ?? [], env: override?.env ?? mode.env ?? {} };
}

/** The ways to turn a feature on, by their value in `select.features`, and what each adds. */
export function waysOn(feature: Feature, scope: Scope): Map<true | string, Command> {
  if (!allows(feature.strategies, scope.strategy) || isGatedOff(feature.hardware, scope.gpu)) return new Map();
  if (!feature.modes) return new Map([[true, layerOf(feature, scope)]]);
  const modes = Object.entries(feature.modes).filter(
    ([, mode]) => allows(mode.variants, scope.variant) && !isGatedOff(mode.hardware, scope.gpu),
  );
  return new Map(modes.map(([key, mode]) => [key, layerOf(mode, scope)]));
}

/** Our presets state every feature, so the recipe's defaults play no part. */
export function featureLayers(scope: Scope, chosen: Record<string, boolean | string> = {}): Command[] {
  return Object.entries(scope.recipe.features ?? {}).flatMap(([name, feature]) => {
    const way = chosen[name];
    return (way && waysOn(feature, scope).get(way)) || [];
  });
}
