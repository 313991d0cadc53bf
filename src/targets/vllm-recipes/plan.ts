import { posix } from "node:path";
import { unique } from "../../model/collections.ts";
import { LaneError } from "../../model/errors.ts";
import type { Lane, Page } from "../../model/page.ts";
import { attemptSync, failure, type Result, valueIfOk } from "../../model/result.ts";
import type { ExportPlan, ExportRequest } from "../target.ts";
import { builderRouterOf } from "./builder/routers.ts";
import { type Recipes, readRecipes, recipeOf } from "./checkout.ts";
import type { RecipeFile } from "./file/recipe-file.ts";
import { planFile } from "./file-plan.ts";
import { type LanePresets, presetsOfLane } from "./presets/presets.ts";
import { reviewMarkdown, reviewOf, reviewParagraphs } from "./review.ts";

const SEEDED = "The folder holds no recipes, so the export starts from the example's own, which is invented.";

type LaneInRecipe = LanePresets & { file: RecipeFile };

function placeLane(
  lane: Lane,
  page: Page,
  recipes: Recipes,
  { settings, output, options }: ExportRequest,
): LaneInRecipe {
  if (lane.engine !== "vllm") throw new LaneError(`The builder starts only vLLM, not ${lane.engine}.`);
  for (const { launch } of lane.points) builderRouterOf(launch);
  const file = recipeOf(lane, recipes, settings.files?.[page.id]);
  const profile = settings.profiles?.[lane.hardware];
  if (!profile) {
    throw new LaneError(
      `The builder's profile of ${lane.hardware} is unknown. Add it to \`profiles\` in pipeline/targets.yaml.`,
    );
  }
  const gpu = { id: lane.hardware, ...profile };
  const wanted = { repoUrl: output.repoUrl, unmeasured: options.unmeasured === true, notes: settings.notes };
  return { ...presetsOfLane(lane, file.recipe, gpu, wanted), file };
}

/** A lane that is left out only because nothing measured its commands is not refused. */
function isRefused({ presets, omitted }: LanePresets): boolean {
  return presets.length === 0 && omitted.some(({ isUnmeasured }) => !isUnmeasured);
}

function requirePreset(result: Result<LaneInRecipe>): Result<LaneInRecipe> {
  if (!result.ok || !isRefused(result.value)) return result;
  const reasons = unique(result.value.omitted.map(({ reason }) => reason));
  return failure(`No preset in ${result.value.file.path} can give its commands: ${reasons.join("; ")}.`);
}

function validatorsFor({ folder }: Recipes): string[] {
  const command = `node "$RECIPES/scripts/validate-source.mjs" --source vllm --dir ${posix.dirname(folder)}`;
  return [`${command}  # RECIPES is a checkout of vllm-project/recipes`];
}

export async function planRecipes(request: ExportRequest): Promise<ExportPlan> {
  const recipes = await readRecipes(request);
  const results = request.output.pages.flatMap((page) =>
    page.lanes.map((lane) => ({
      page: page.id,
      lane: lane.key,
      result: attemptSync(() => placeLane(lane, page, recipes, request)),
    })),
  );
  const placed = results.flatMap(({ result }) => valueIfOk(result) ?? []);
  const exported = placed.map(({ lane }) => lane.key);
  const plans = recipes.files.flatMap((file) => {
    const own = placed.filter((each) => each.file === file);
    const plan = planFile(file, own, exported, request);
    return own.length > 0 || plan.file !== file ? [plan] : [];
  });
  const review = await reviewOf(
    plans,
    placed.filter((each) => !isRefused(each)),
    request.committed,
  );
  return {
    files: new Map(plans.map(({ file }) => [file.path, file.text])),
    conflicts: plans.flatMap(({ conflicts }) => conflicts),
    refused: results.flatMap(({ result, ...lane }) => {
      const checked = requirePreset(result);
      return checked.ok ? [] : [{ ...lane, reason: checked.reason }];
    }),
    omitted: placed.filter(({ presets }) => presets.length === 0).map(({ lane }) => lane.key),
    remarks: [...(recipes.isSeeded ? [SEEDED] : []), ...reviewParagraphs(review)],
    body: reviewMarkdown(review),
    summary: review.summary,
    changedLanes: review.changedLanes,
    validators: validatorsFor(recipes),
  };
}
