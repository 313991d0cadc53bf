import { LaneError } from "../../model/errors.ts";
import type { Role } from "../../model/launch.ts";
import type { Recipe, RecipeRole } from "../../upstream/recipe/schema.ts";
import { type Demand, type PlacedRole, placeRoles } from "../placement/nodes.ts";

const START_ORDER: Role[] = ["prefill", "decode", "agg"];
const DEFAULT_GPUS_PER_NODE = 4;

export interface Allocation {
  /** Worker nodes, used or not. */
  nodes: number;
  roles: PlacedRole[];
}

/** The nodes that a recipe reserves, and where each role's workers land on them. */
export function allocate(recipe: Recipe): Allocation {
  const gpusPerNode = recipe.resources.gpus_per_node ?? DEFAULT_GPUS_PER_NODE;
  const roles = START_ORDER.flatMap((role) => {
    const settings = recipe.roles[role];
    if (!settings?.workers) return [];
    const gpus = gpusPerWorker(recipe, role, gpusPerNode);
    return [{ role, settings, workers: settings.workers, gpus, gpuSets: settings.gpu_indices }];
  });
  const names = roles.map(({ role }) => role).join(" and ");
  if (names !== "agg" && names !== "prefill and decode") {
    throw new LaneError(`it needs agg workers, or prefill and decode workers, and has ${names || "none"}`);
  }
  const fewestNodes = Math.ceil(roles.reduce((sum, { workers, gpus }) => sum + workers * gpus, 0) / gpusPerNode);
  const packRoles = packsRoles(recipe, fewestNodes);
  const nodes = packRoles ? fewestNodes : roles.reduce((sum, each) => sum + reservedNodes(each, gpusPerNode), 0);
  const placed = placeRoles(
    roles.map(({ settings: _, ...demand }) => demand),
    { nodes, gpusPerNode, spread: recipe.resources.spread_workers, packRoles },
  );
  return { nodes, roles: placed };
}

function gpusPerWorker(recipe: Recipe, role: Role, gpusPerNode: number): number {
  const { gpus, nodes, workers = 1 } = recipe.roles[role] ?? {};
  if (gpus) return gpus;
  if (nodes === "colocate" && role === "decode") return gpusPerWorker(recipe, "prefill", gpusPerNode);
  const share = typeof nodes === "number" ? Math.floor((nodes * gpusPerNode) / workers) : 0;
  if (share > 0) return share;
  throw new LaneError(`it gives the ${role} workers no GPUs`);
}

function reservedNodes({ settings, workers, gpus }: Demand & { settings: RecipeRole }, gpusPerNode: number): number {
  return settings.nodes === "colocate" ? 0 : (settings.nodes ?? Math.ceil((workers * gpus) / gpusPerNode));
}

function packsRoles({ engine, roles }: Recipe, fewestNodes: number): boolean {
  if (engine?.allow_prefill_decode_colocation !== true || !roles.decode?.workers) return false;
  return fewestNodes === 1 || engine.allow_prefill_decode_colocation_across_nodes === true;
}
