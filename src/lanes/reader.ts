import pLimit from "p-limit";
import type { Engine } from "../launch/engine.ts";
import { engineFor } from "../launch/engines/index.ts";
import { recipeInputs } from "../launch/recipe/inputs.ts";
import { renderRecipeLane } from "../launch/recipe/render.ts";
import { scriptInputs } from "../launch/script/inputs.ts";
import { renderScriptLane } from "../launch/script/render.ts";
import { Budget, type Cost } from "../model/budget.ts";
import { remember } from "../model/collections.ts";
import { CommandError, LaneError, messageOf } from "../model/errors.ts";
import type { Pipeline } from "../model/pipeline/index.ts";
import { attempt } from "../model/result.ts";
import type { LaneConfig, LaneInputs, RawPoint, Tree } from "../model/upstream.ts";
import { digestOf } from "../sources/digest.ts";
import type { Repository } from "../sources/repository.ts";
import type { Scenario } from "../upstream/lane-config.ts";
import { type MasterConfig, readMasterConfig } from "../upstream/master-config.ts";
import { usesRecipe } from "../upstream/recipe/files.ts";
import { type ComputationCache, openComputationCache } from "./cache.ts";
import { labelsOf, type PointLabels } from "./labels.ts";
import { sanitize } from "./sanitize.ts";
import { type IsUnaffected, sharedEditJudge } from "./shared-edits.ts";

export type RenderedPoint = Omit<RawPoint, "launch"> & ReturnType<typeof sanitize> & { labels: PointLabels };

export interface RenderedLane {
  config: LaneConfig;
  engine: Engine;
  points: RenderedPoint[];
}

type StoredRender = Omit<RenderedLane, "engine">;

/** Looks at a lane at any commit, once. What upstream gets wrong is thrown as a LaneError. */
export interface LaneReader {
  masterAt(commit: string): Promise<MasterConfig>;
  renderLane(commit: string, key: string): Promise<RenderedLane>;
  /** What rendering it takes with an empty cache, whether or not that succeeds. */
  costOf(commit: string, key: string): Promise<Cost>;
  isUnaffected: IsUnaffected;
  cache: ComputationCache;
  /** Keeps a result that follows from the commits in its key and from the rules. */
  remember<T extends object>(key: unknown[], compute: () => Promise<T>): Promise<T>;
}

export function createLaneReader(
  repository: Pick<Repository, "tree">,
  pipeline: Pipeline,
  scenario?: Scenario,
): LaneReader {
  const masters = new Map<string, Promise<MasterConfig>>();
  const lanes = new Map<string, { lane: Promise<RenderedLane>; budget: Budget }>();
  const cache = openComputationCache();
  const readingRules = digestOf([pipeline.acceptance, pipeline.harmless, pipeline.scripts]);
  const allRules = digestOf(pipeline);

  function masterAt(commit: string): Promise<MasterConfig> {
    return remember(masters, commit, async () => readMasterConfig(await repository.tree(commit), scenario));
  }

  async function render(commit: string, key: string, budget: Budget): Promise<RenderedLane> {
    const fromFiles = async (): Promise<StoredRender> => {
      const config = (await masterAt(commit)).lane(key);
      const compute = (tree: Tree): Promise<StoredRender> => renderAt(tree, config, budget);
      return cache.byReads(["sanitized", config, allRules], await repository.tree(commit), compute, budget);
    };
    const lane = await cache.byKey(["lane", commit, key, scenario, allRules], fromFiles, budget);
    return { ...lane, engine: engineFor(lane.config.framework) };
  }

  async function renderAt(tree: Tree, config: LaneConfig, budget: Budget): Promise<StoredRender> {
    const engine = engineFor(config.framework);
    // Lanes are also kept as they are before rules apply, so that editing a rule renders nothing again.
    const compute = (watched: Tree): Promise<RawPoint[]> => renderRawLane(watched, config, pipeline, budget);
    const raw = await cache.byReads(["raw", config, readingRules], tree, compute, budget);
    const points = raw.map(async (point) => {
      const labels = await labelsOf(tree, config, point, engine, pipeline);
      return { ...point, ...sanitize(point, config, engine, pipeline), labels };
    });
    return { config, points: await Promise.all(points) };
  }

  const renderOnce = (commit: string, key: string) =>
    remember(lanes, `${commit} ${key}`, () => {
      const budget = new Budget();
      return { lane: render(commit, key, budget).catch(blameLane), budget };
    });

  return {
    masterAt,
    cache,
    remember: (key, compute) => cache.byKey([...key, scenario, allRules], compute),
    isUnaffected: sharedEditJudge(repository, cache, pipeline),
    renderLane: (commit, key) => renderOnce(commit, key).lane,
    async costOf(commit, key) {
      const { lane, budget } = renderOnce(commit, key);
      await attempt(() => lane);
      return budget.spent;
    },
  };
}

/** Input that trips this tool up costs its own lane, like any other that cannot be read. */
function blameLane(error: unknown): never {
  if (error instanceof LaneError || error instanceof CommandError) throw error;
  throw new LaneError(`internal error, please report it: ${messageOf(error)}`, { cause: error });
}

/** While upstream moved from scripts to recipes, one lane could have rows of both. */
function splitByLauncher(lane: LaneConfig): { recipes?: LaneConfig; scripts?: LaneConfig } {
  const part = (withRecipe: boolean): LaneConfig | undefined => {
    const rows = lane.rows.filter((row) => usesRecipe(lane, row) === withRecipe);
    return rows.length > 0 ? { ...lane, rows } : undefined;
  };
  return { recipes: part(true), scripts: part(false) };
}

// All at once, recipes would keep this thread from handing files to the shell's threads, which then stand idle.
const inRecipeTurn = pLimit(1);

async function renderRawLane(tree: Tree, lane: LaneConfig, pipeline: Pipeline, budget: Budget): Promise<RawPoint[]> {
  const engine = engineFor(lane.framework);
  const { recipes, scripts } = splitByLauncher(lane);
  const fromRecipes = recipes ? await inRecipeTurn(renderRecipeLane, tree, recipes, engine, pipeline, budget) : [];
  const fromScripts = scripts ? await renderScriptLane(tree, scripts, engine, pipeline, budget) : [];
  return [...fromRecipes, ...fromScripts].sort((a, b) => a.row - b.row);
}

export async function laneInputs(tree: Tree, lane: LaneConfig): Promise<LaneInputs> {
  const { recipes, scripts } = splitByLauncher(lane);
  const parts = await Promise.all([recipes && recipeInputs(tree, recipes), scripts && scriptInputs(tree, scripts)]);
  return { own: parts.flatMap((part) => part?.own ?? []), shared: parts.flatMap((part) => part?.shared ?? []) };
}
