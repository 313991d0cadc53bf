import { LaneError } from "../../../model/errors.ts";
import type { Launch } from "../../../model/launch.ts";
import type { Point } from "../../../model/page.ts";
import { attemptSync, valueIfOk } from "../../../model/result.ts";
import { sameData } from "../../../model/same-data.ts";
import { buildCommand, featureLayers } from "../builder/build.ts";
import { offloadLayer } from "../builder/connectors.ts";
import type { Choices } from "../builder/preset.ts";
import type { VllmRecipe } from "../builder/recipe.ts";
import { builderRouterOf } from "../builder/routers.ts";
import { type BuilderScope, type Gpu, offersStrategy, runsOn, variantsServing } from "../builder/scope.ts";
import { flagsOf } from "../builder/tokens.ts";
import { choicesFor, offloadOf, strategiesFor } from "./choices.ts";
import { deltaOf, editsBetween, factored, type PresetDraft } from "./draft.ts";
import { verify } from "./verify.ts";
import { launchFor, type Worker, workersFor } from "./workers.ts";

/** A point as a delta on a recipe. */
export interface Fit {
  point: Point;
  /** The submitted launch, or the derived one that stands in for it. */
  launch: Launch;
  workers: Worker[];
  scope: BuilderScope;
  draft: PresetDraft;
  caveats: string[];
}

export function isDerived({ point, launch }: Fit): boolean {
  return launch !== point.launch;
}

/** The plain draft, and for two roles one that states once what they share. */
function draftsFor(scope: BuilderScope, workers: [Worker, ...Worker[]], choices: Choices): [PresetDraft, PresetDraft?] {
  const toggled = [...featureLayers(scope, choices.select?.features), offloadLayer(scope, choices.select?.kv_offload)];
  const names = toggled.flatMap(({ args }) => flagsOf(args)).map(({ name }) => name);
  const edits = workers.map((worker) => editsBetween(buildCommand(scope, choices, worker.role), worker, names));
  if (!choices.roles) return [{ ...choices, ...edits[0] }];
  const byRole = (each: PresetDraft[]): PresetDraft["roles"] =>
    Object.fromEntries(workers.map(({ role }, at) => [role, { ...choices.roles?.[role], ...each[at] }]));
  const { shared, own } = factored(edits);
  return [
    { ...choices, roles: byRole(edits) },
    { ...choices, ...shared, roles: byRole(own) },
  ];
}

type ScopedDraft = Pick<Fit, "scope" | "draft" | "caveats">;

function fitWith(scope: BuilderScope, workers: [Worker, ...Worker[]], choices: Choices): ScopedDraft {
  const [plain, compact] = draftsFor(scope, workers, choices);
  const caveats = verify(scope, deltaOf(plain), workers);
  // What a recipe states for one role outranks what a preset states for both.
  const isAsGood = compact && sameData(valueIfOk(attemptSync(() => verify(scope, deltaOf(compact), workers))), caveats);
  return { scope, draft: isAsGood ? compact : plain, caveats };
}

/** The builder's own KV offload is selected if it gives the command as exactly as the lane's flags do. */
function fitIn(scope: BuilderScope, workers: [Worker, ...Worker[]], launch: Launch): ScopedDraft {
  const choices = choicesFor(scope, workers, builderRouterOf(launch).id);
  const asFlags = fitWith(scope, workers, choices);
  const kv_offload = offloadOf(scope, workers, launch);
  if (!kv_offload) return asFlags;
  const select = { ...choices.select, kv_offload };
  const selected = valueIfOk(attemptSync(() => fitWith(scope, workers, { ...choices, select })));
  return selected && sameData(selected.caveats, asFlags.caveats) ? selected : asFlags;
}

/** Throws a LaneError, with the reason of the closest strategy, if no preset gives the point's command. */
export function fitPoint(point: Point, recipe: VllmRecipe, gpu: Gpu): Fit {
  const launch = launchFor(point);
  const workers = workersFor(launch, point);
  const variants = variantsServing(recipe, point.checkpoint).filter((variant) => runsOn(recipe, variant, gpu));
  if (variants.length === 0) throw new LaneError(`the recipe does not offer ${point.checkpoint} on ${gpu.id}`);
  const strategies = strategiesFor(workers[0]);
  const scopes = strategies.flatMap((strategy) => variants.map((variant) => ({ recipe, gpu, variant, strategy })));
  const reasons: string[] = [];
  for (const scope of scopes.filter((each) => offersStrategy(each, workers[0].nodes))) {
    const fit = attemptSync(() => fitIn(scope, workers, launch));
    if (fit.ok) return { point, launch, workers, ...fit.value };
    reasons.push(fit.reason);
  }
  throw new LaneError(reasons[0] ?? `the recipe does not offer ${strategies[0]} on ${gpu.id} at this size`);
}
