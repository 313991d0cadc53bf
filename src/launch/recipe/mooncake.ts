import type { Arg } from "../../model/launch.ts";
import type { Recipe, RecipeService } from "../../upstream/recipe-schema.ts";

const RPC_PORT = 8700;
const METADATA_PORT = 8701;

export const MOONCAKE_MASTER = `$MOONCAKE_MASTER_IP:${RPC_PORT}`;

export const MOONCAKE_MASTER_ARGS: Arg[] = [
  ["--port", String(RPC_PORT)],
  ["--enable_http_metadata_server=true"],
  ["--http_metadata_server_port", String(METADATA_PORT)],
  ["--eviction_high_watermark_ratio", "0.9"],
  ["--default_kv_lease_ttl", "10000"],
  ["--rpc_thread_num", "16"],
];

export function mooncakeMasterOf(recipe: Recipe): RecipeService | undefined {
  return recipe.services.find(({ type, enabled }) => enabled && type === "mooncake-master");
}
