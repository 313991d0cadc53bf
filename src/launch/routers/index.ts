import type { Process } from "../../model/launch.ts";
import type { Router } from "../router.ts";
import { atomesh } from "./atomesh.ts";
import { dynamo } from "./dynamo.ts";
import { sglangRouter } from "./sglang.ts";
import { smg } from "./smg.ts";
import { tilertRouter } from "./tilert.ts";
import { trtllmRouter } from "./trtllm.ts";
import { vllmRouter } from "./vllm.ts";

/** The first that recognises a launch names it. */
export const ROUTERS: Router[] = [dynamo, sglangRouter, vllmRouter, trtllmRouter, atomesh, smg, tilertRouter];

/** Undefined for a launch without a router, whose `router` is its engine. */
export function routerById(id: string): Router | undefined {
  return ROUTERS.find((router) => router.id === id);
}

export function routersFor(engine: string): Router[] {
  return ROUTERS.filter(({ engines }) => engines.includes(engine));
}

/** Undefined where the recipe's frontend is no router of this engine's. */
export function routerOfRecipe(frontend: string, engine: string): Router | undefined {
  return routersFor(engine).find(({ recipe }) => recipe.frontend === frontend);
}

/** The `router` of a launch with these processes. */
export function routerIdOf(processes: Process[], engine: string): string {
  const runs = (router: Router, process: Process): boolean =>
    router.program ? process.kind === "router" && process.cmd.includes(router.program) : !!router.runs?.(process);
  return routersFor(engine).find((router) => processes.some((process) => runs(router, process)))?.id ?? engine;
}
