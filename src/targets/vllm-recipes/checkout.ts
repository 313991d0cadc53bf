import { readFileSync } from "node:fs";
import { unique } from "../../model/collections.ts";
import { LaneError, UsageError } from "../../model/errors.ts";
import { allLanes } from "../../model/lanes.ts";
import type { Lane } from "../../model/page.ts";
import { packagedPath } from "../../sources/installation.ts";
import type { ExportRequest } from "../target.ts";
import { variantsServing } from "./builder/scope.ts";
import { parseRecipeFile, type RecipeFile } from "./file/recipe-file.ts";

/** In vllm-project/vllm, then in vllm-project/recipes. */
export const RECIPE_FOLDERS = ["recipes/models", "models"] as const;

const NO_RECIPES =
  "The checkout has no recipe below recipes/models/ or models/. " +
  "Give --to the root of vllm-project/vllm or vllm-project/recipes.";

export interface Recipes {
  folder: string;
  /** The recipes that may serve a lane, or that an earlier export wrote to. */
  files: RecipeFile[];
  /** The example's own recipe stands in for a checkout that has none. */
  isSeeded: boolean;
}

function exampleRecipes(): Recipes {
  const [folder] = RECIPE_FOLDERS;
  const file = parseRecipeFile("", readFileSync(packagedPath("src/example/vllm-recipe.yaml"), "utf8"));
  return { folder, files: [{ ...file, path: `${folder}/${file.recipe.model.model_id}.yaml` }], isSeeded: true };
}

/** A checkout holds hundreds of recipes. The others are not parsed, so a fault in them stops nothing. */
export async function readRecipes({ checkout, output, example }: ExportRequest): Promise<Recipes> {
  const listings = RECIPE_FOLDERS.map((folder) => ({
    folder,
    paths: checkout.list(folder).filter((path) => path.endsWith(".yaml")),
  }));
  const found = listings.find(({ paths }) => paths.length > 0);
  if (!found && example) return exampleRecipes();
  if (!found) throw new UsageError(NO_RECIPES);
  const points = allLanes(output).flatMap((lane) => lane.points);
  const clues = unique(["agentx-mirror", ...points.map(({ checkpoint }) => checkpoint.toLowerCase())]);
  const files: RecipeFile[] = [];
  for (const path of found.paths) {
    const text = (await checkout.read(path)) ?? "";
    const words = new Set(
      `${path.slice(found.folder.length + 1, -".yaml".length)} ${text}`.toLowerCase().match(/[\w./-]+/g),
    );
    if (clues.some((clue) => words.has(clue))) files.push(parseRecipeFile(path, text));
  }
  return { folder: found.folder, files, isSeeded: false };
}

/** The recipe with a variant that serves the lane's checkpoint. `chosen` is the page's entry in `files`. */
export function recipeOf({ points }: Lane, { folder, files }: Recipes, chosen: string | undefined): RecipeFile {
  const checkpoints = unique(points.map(({ checkpoint }) => checkpoint));
  const serving = files.filter(({ recipe }) => checkpoints.some((each) => variantsServing(recipe, each).length > 0));
  const names = [chosen, ...checkpoints.map((each) => `${each}.yaml`)].map((name) => `${folder}/${name}`.toLowerCase());
  const [named] = names.flatMap((name) => serving.filter(({ path }) => path.toLowerCase() === name));
  const [only, another] = serving;
  if (named) return named;
  if (only && !another) return only;
  if (only) {
    const paths = serving.map(({ path }) => path).join(", ");
    throw new LaneError(
      `Several recipes serve ${checkpoints[0]}: ${paths}. Name one under \`files\` in pipeline/targets.yaml.`,
    );
  }
  throw new LaneError(
    `No recipe serves ${checkpoints[0]}. Write ${folder}/${checkpoints[0]}.yaml, or add a variant with this model_id to its model's recipe.`,
  );
}
