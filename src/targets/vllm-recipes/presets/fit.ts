import { LaneError } from "../../../model/errors.ts";
import type { Launch } from "../../../model/launch.ts";
import type { Point } from "../../../model/page.ts";
import { sameData } from "../../../model/same-data.ts";
import { buildCommand } from "../builder/build.ts";
import { featureLayers } from "../builder/features.ts";
import type { Recipe } from "../builder/recipe.ts";
import { type Gpu, offersStrategy, runsOn, type Scope, variantsServing } from "../builder/scope.ts";
import { flagsOf } from "../builder/tokens.ts";
import { choicesFor, strategiesFor } from "./choices.ts";
import { type Draft, deltaOf, editsBetween, factored } from "./draft.ts";
import { verify } from "./verify.ts";
import { launchFor, type Worker, workersFor } from "./workers.ts";

/** A point as a delta on a recipe. */
export interface Fit {
  point: Point;
  /** The submitted launch, or the derived one that stands in for it. */
  launch: Launch;
  workers: Worker[];
  scope: Scope;
  draft: Draft;
  caveats: string[];
}

/** The result of the work, or the reason that there is none. */
export function attempt<T>(work: () => T): T | LaneError {
  try {
    return work();
  } catch (error) {
    if (error instanceof LaneError) return error;
    throw error;
  }
}

/** The plain draft, and for two roles one that states once what they share. */
function draftsFor(scope: Scope, workers: [Worker, ...Worker[]], router: string): [Draft, Draft?] {
  const choices = choicesFor(scope, workers, router);
  const toggled = featureLayers(scope, choices.select?.features).flatMap(({ args }) => flagsOf(args));
  const names = toggled.map(({ name }) => name);
  const edits = workers.map((worker) => editsBetween(buildCommand(scope, choices, worker.role), worker, names));
  if (!choices.roles) return [{ ...choices, ...edits[0] }];
  const byRole = (each: Draft[]): Draft["roles"] =>
    Object.fromEntries(workers.map(({ role }, at) => [role, { ...choices.roles?.[role], ...each[at] }]));
  const { shared, own } = factored(edits);
  return [
    { ...choices, roles: byRole(edits) },
    { ...choices, ...shared, roles: byRole(own) },
  ];
}

function fitIn(scope: Scope, workers: [Worker, ...Worker[]], launch: Launch): Pick<Fit, "scope" | "draft" | "caveats"> {
  const [plain, compact] = draftsFor(scope, workers, launch.router);
  const caveats = verify(scope, deltaOf(plain), workers);
  // What a recipe states for one role outranks what a preset states for both.
  const isAsGood =
    compact &&
    sameData(
      attempt(() => verify(scope, deltaOf(compact), workers)),
      caveats,
    );
  return { scope, draft: isAsGood ? compact : plain, caveats };
}

/** Throws a LaneError, with the reason of the closest strategy, if no preset gives the point's command. */
export function fitPoint(point: Point, recipe: Recipe, gpu: Gpu): Fit {
  const launch = launchFor(point);
  const workers = workersFor(launch, point);
  const variants = variantsServing(recipe, point.checkpoint).filter((variant) => runsOn(recipe, variant, gpu));
  if (variants.length === 0) throw new LaneError(`the recipe does not offer ${point.checkpoint} on ${gpu.id}`);
  const strategies = strategiesFor(workers[0]);
  const scopes = strategies.flatMap((strategy) => variants.map((variant) => ({ recipe, gpu, variant, strategy })));
  const failures: LaneError[] = [];
  for (const scope of scopes.filter((each) => offersStrategy(each, workers[0].nodes))) {
    const fit = attempt(() => fitIn(scope, workers, launch));
    if (!(fit instanceof LaneError)) return { point, launch, workers, ...fit };
    failures.push(fit);
  }
  throw failures[0] ?? new LaneError(`the recipe does not offer ${strategies[0]} on ${gpu.id} at this size`);
}
