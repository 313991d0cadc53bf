import type { Recipe, RecipeService } from "../../upstream/recipe/schema.ts";

export const MOONCAKE_PORTS = { master: 8700, metadata: 8701, metrics: 8702 };
export const MOONCAKE_MASTER = `$MOONCAKE_MASTER_IP:${MOONCAKE_PORTS.master}`;

export function mooncakeMasterOf(recipe: Recipe): RecipeService | undefined {
  return recipe.services.find(({ type, enabled }) => enabled && type === "mooncake-master");
}

/** How workers and stores find the master. Empty in a launch without one. */
export function mooncakeEnv(recipe: Recipe): Record<string, string> {
  if (!mooncakeMasterOf(recipe)) return {};
  return {
    MOONCAKE_LOCAL_HOSTNAME: "$NODE_IP",
    MOONCAKE_MASTER,
    MOONCAKE_TE_META_DATA_SERVER: `http://$MOONCAKE_MASTER_IP:${MOONCAKE_PORTS.metadata}/metadata`,
  };
}
