import { Budget, charactersOf } from "../../model/budget.ts";
import type { RawLaunch } from "../../model/launch.ts";
import type { Pipeline } from "../../model/pipeline/index.ts";
import type { LaneConfig, RawPoint, Tree } from "../../model/upstream.ts";
import { bindRecipe } from "../../upstream/binder.ts";
import { readYaml } from "../../upstream/python/yaml.ts";
import { recipeReference } from "../../upstream/recipe/files.ts";
import { weightOf } from "../../upstream/recipe/values.ts";
import { blaming, parseRecipe, readVariants } from "../../upstream/recipe.ts";
import { readCluster } from "../../upstream/runners.ts";
import type { Engine } from "../engine.ts";
import { clientSettings } from "../replay/settings.ts";
import { routerOfRecipe } from "../routers/index.ts";
import { injectedAcceptance } from "./acceptance.ts";
import { allocate } from "./allocation.ts";
import { buildFrontends } from "./frontends.ts";
import { joinParts, type RecipeJob } from "./job.ts";
import { jobEnv, readRuntimeSettings } from "./job-env.ts";
import { refuseUnmodelled } from "./limits.ts";
import { matchVariant, onlyVariant } from "./match.ts";
import { withPortablePaths } from "./paths.ts";
import { buildServices } from "./services.ts";
import { buildSetup } from "./setup.ts";
import { buildWorkers } from "./workers.ts";

/** Every point of a lane whose rows name srt-slurm recipes. */
export async function renderRecipeLane(
  tree: Tree,
  lane: LaneConfig,
  engine: Engine,
  pipeline: Pipeline,
  budget = new Budget(),
): Promise<RawPoint[]> {
  // Asked for together, so that git reads them in one batch. What cannot be read is refused with its row.
  const recipes = Promise.allSettled(
    lane.rows.map(async (row) => readYaml(tree, recipeReference(tree, lane, row).path)),
  );
  const [facts, runtime] = await Promise.all([readCluster(tree, lane), readRuntimeSettings(tree), recipes]);
  const points: RawPoint[] = [];
  for (const row of lane.rows) {
    const cluster = { ...facts, env: jobEnv(runtime, facts, row, engine) };
    points.push(...(await renderRow({ tree, lane, row, cluster, engine, pipeline }, budget)));
  }
  return points;
}

async function renderRow(context: Omit<RecipeJob, "recipe" | "router">, budget: Budget): Promise<RawPoint[]> {
  const { tree, lane, row, engine } = context;
  const { path, selector } = recipeReference(tree, lane, row);
  const variants = await readVariants(tree, lane, row, { path, selector });
  const points: RawPoint[] = [];
  const sweeps = lane.multinode ? [row.concs] : row.concs.map((conc) => [conc]);
  // For every launch, every variant may have to be looked at.
  budget.spend({ values: weightOf(variants) * sweeps.length });
  for (const concs of sweeps) {
    const { name, recipe } = await blaming(path, () =>
      lane.multinode ? onlyVariant(variants) : matchVariant(variants, concs[0] ?? 0, context, engine),
    );
    const { launch, client } = await blaming(name ? `${path}:${name}` : path, async () => {
      const bound = bindRecipe(parseRecipe(recipe, context.pipeline.harmless), context);
      const client = clientSettings(Object.entries(bound.benchmark.env ?? {}));
      return { launch: await buildLaunch({ ...context, recipe: bound }), client };
    });
    budget.spend({ characters: charactersOf(launch) * concs.length });
    points.push({
      row: row.index,
      concs,
      source: { kind: "recipe", path, ...(name && { override: name }) },
      launch,
      client,
    });
  }
  return points;
}

async function buildLaunch(bound: Omit<RecipeJob, "router">): Promise<RawLaunch> {
  const submitted = { ...bound, router: routerOfRecipe(bound.recipe.frontend.type, bound.engine.id) };
  refuseUnmodelled(submitted);
  const allocation = allocate(submitted.recipe);
  const { syntheticAcceptance, notes } = await injectedAcceptance(submitted);
  const paths = await withPortablePaths(submitted);
  const job = { ...submitted, recipe: paths.recipe };
  const workers = buildWorkers(job, allocation);
  const frontends = buildFrontends(job, allocation, workers);
  const services = buildServices(job, allocation, workers);
  const launch = joinParts(
    job.router?.recipe.infrastructure?.(job.recipe) ?? {},
    frontends.early,
    services.early,
    workers,
    { processes: workers.sidecars },
    frontends.late,
    services.late,
    paths.part,
    await buildSetup(job),
    { notes },
  );
  return syntheticAcceptance === undefined ? launch : { ...launch, syntheticAcceptance };
}
