import { LaneError } from "../../model/errors.ts";
import { roleSchema } from "../../model/launch.ts";
import { requireHarmless } from "../../upstream/recipe/harmless.ts";
import { engineOfRole } from "../engine.ts";
import { usesSidecars } from "../routers/dynamo/workers.ts";
import type { RecipeJob } from "./job.ts";
import { NUMA_KNOBS } from "./numa.ts";

/** Refuses the launcher features that would change a command in ways that are not modelled. */
export function refuseUnmodelled(job: RecipeJob): void {
  const { recipe, engine, router } = job;
  const { frontend, profiling } = recipe;
  const roles = roleSchema.options.flatMap((name) => {
    const role = recipe.roles[name];
    return role?.workers ? [{ ...role, runs: engineOfRole(engine, name) }] : [];
  });
  if (usesSidecars(recipe) && !engine.recipe.sidecars) refuse(`Dynamo's sidecar mode for ${engine.title}`);
  if (profiling.type !== "none") refuse(`profiling with ${profiling.type}`);

  for (const role of roles) {
    const modelled = [...role.runs.recipe.knobs, ...NUMA_KNOBS];
    const { type, ...knobs } = role.engine ?? recipe.engine ?? { type: "sglang" };
    if (type !== role.runs.id) refuse(`a ${type} worker in a ${engine.title} lane`);
    const unknown = Object.keys(knobs).filter((knob) => !modelled.includes(knob) && isSet(knobs[knob]));
    requireHarmless(
      unknown.map((knob) => `engine.${knob}`),
      job.pipeline.harmless,
    );
  }
  if (router) return;
  if (frontend.type !== engine.id || !engine.recipe.servesAlone)
    refuse(`the frontend ${frontend.type} for ${engine.title}`);
  const workers = roles.reduce((sum, role) => sum + (role.workers ?? 0), 0);
  if (workers > 1) {
    throw new LaneError(`the frontend ${frontend.type} has no router, but there are ${workers} workers`);
  }
}

function isSet(value: unknown): boolean {
  return value !== null && value !== false;
}

function refuse(feature: string): never {
  throw new LaneError(`${feature} is not modelled`);
}
