import type { GpuProfile } from "../../../model/pipeline/targets.ts";
import type { PoolMode } from "./preset.ts";
import type { VllmRecipe } from "./recipe.ts";

export type Gpu = GpuProfile & { id: string };

/** What a preset applies to. Its points cannot change any of it. */
export interface BuilderScope {
  recipe: VllmRecipe;
  gpu: Gpu;
  variant: string;
  strategy: string;
}

export const DISAGGREGATED = "pd_cluster";

type ByHardware<T> = Record<string, T> | null | undefined;

/** The most specific entry of a map that is keyed by hardware. */
export function forGpu<T>(map: ByHardware<T>, { id, generation, brand }: Gpu): T | undefined {
  return map?.[id] ?? map?.[generation] ?? map?.[brand] ?? map?.default;
}

/** Flags keyed by hardware are looked up only by GPU generation, or by the NVIDIA brand. */
export function forGeneration<T>(map: ByHardware<T>, { generation, brand }: Gpu): T | undefined {
  return map?.[generation] ?? (brand === "nvidia" ? map?.nvidia : undefined);
}

export function isGatedOff(gate: ByHardware<string>, gpu: Gpu): boolean {
  return (gate?.[gpu.id] ?? gate?.[`arch:${gpu.arch}`] ?? forGpu(gate, gpu)) === "unsupported";
}

/** An absent or empty list allows everything. */
export function allows(list: string[] | null | undefined, ...names: string[]): boolean {
  return !list?.length || names.some((name) => list.includes(name));
}

export function variantsServing({ model, variants }: VllmRecipe, checkpoint: string): string[] {
  return Object.keys(variants).filter(
    (key) => (variants[key]?.model_id ?? model.model_id).toLowerCase() === checkpoint.toLowerCase(),
  );
}

export function runsOn({ meta, variants }: VllmRecipe, variant: string, { id, arch }: Gpu): boolean {
  return meta?.hardware?.[id] !== "unsupported" && allows(variants[variant]?.supported_hardware, id, `arch:${arch}`);
}

/** The fewest GPUs that the builder gives a strategy or a pool. */
function gpuFloor({ recipe, gpu }: BuilderScope, name: string): number {
  const floors = recipe.strategy_min_gpus ?? 0;
  if (typeof floors === "number") return floors;
  const stated = [floors, floors[gpu.id]].map((block) =>
    typeof block === "object" ? (block[name] ?? block[`multi_node_${name}`] ?? block[`single_node_${name}`]) : block,
  );
  return Math.max(0, ...stated.filter((floor) => typeof floor === "number"));
}

export function offersStrategy(scope: BuilderScope, nodes: number): boolean {
  const { recipe, gpu, strategy } = scope;
  const gate = forGpu(recipe.strategy_hardware?.[strategy], gpu);
  const isOffered = gate ? gate !== "unsupported" : recipe.compatible_strategies?.includes(strategy) === true;
  return isOffered && (strategy === DISAGGREGATED || gpuFloor(scope, strategy) <= nodes * gpu.gpus);
}

function poolModes({ compatible_strategies, strategy_hardware, strategy_overrides }: VllmRecipe): PoolMode[] {
  const granted = Object.entries(strategy_hardware ?? {}).flatMap(([name, gate]) =>
    Object.values(gate ?? {}).includes("supported") ? [name] : [],
  );
  const names = [...(compatible_strategies ?? []), ...granted].map((name) => name.replace(/_(pp|dp)$/, ""));
  const modes = (["tp", "tep", "dep"] as const).filter((mode) => names.some((name) => name.endsWith(`_${mode}`)));
  const narrowed = modes.filter((mode) => allows(strategy_overrides?.[DISAGGREGATED]?.pool_modes, mode));
  return [narrowed, modes].find((list) => list.length > 0) ?? ["tp"];
}

/** The builder would turn any other pool into a larger one, or one of another mode. */
export function offersPool(scope: BuilderScope, mode: PoolMode, nodes: number): boolean {
  const { recipe, gpu, variant } = scope;
  const holdsWeights = (recipe.variants[variant]?.vram_minimum_gb ?? 0) <= nodes * gpu.vramGb;
  return holdsWeights && poolModes(recipe).includes(mode) && gpuFloor(scope, mode) <= nodes * gpu.gpus;
}

/** The decode context parallel sizes that the recipe allows. If it lists any, the builder drops the others. */
export function dcpSizes({ recipe, gpu }: BuilderScope): number[] {
  const sizes = recipe.decode_context_parallel?.sizes;
  return (Array.isArray(sizes) ? sizes : forGpu(sizes, gpu)) ?? [];
}
