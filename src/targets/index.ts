import { sglangCookbook } from "./sglang-cookbook/index.ts";
import type { Target } from "./target.ts";
import { vllmRecipes } from "./vllm-recipes/index.ts";

/** Each is a subcommand of `export`, with a section of the same id in `pipeline/targets.yaml`. */
export const TARGETS: Target[] = [sglangCookbook, vllmRecipes];
