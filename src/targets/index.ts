import { sglangCookbook } from "./sglang-cookbook/index.ts";
import type { Target } from "./target.ts";
import { vllmRecipes } from "./vllm-recipes/index.ts";

/** Each is a subcommand of `export`, and takes every lane unless `pipeline/targets.yaml` has a section of its id. */
export const TARGETS: Target[] = [sglangCookbook, vllmRecipes];
