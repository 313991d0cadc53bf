import { posix } from "node:path";
import { LaneError, SubmissionError } from "../model/errors.ts";
import type { Pipeline } from "../model/pipeline/index.ts";
import type { LaneConfig, Row, Tree } from "../model/upstream.ts";
import { isMap, readYaml } from "./python/yaml.ts";
import { type RecipeReference, sharedBlockPath } from "./recipe/files.ts";
import { requireHarmless } from "./recipe/harmless.ts";
import { fromSchema1 } from "./recipe/legacy.ts";
import { type Recipe, recipeSchema } from "./recipe/schema.ts";
import { mapAt, weightOf, withoutPath } from "./recipe/values.ts";
import { selectVariants, type Variant } from "./recipe/variants.ts";

const MAX_FILE_VALUES = 50_000;

/** The variants of its recipe file that a row may run. */
export async function readVariants(
  tree: Tree,
  lane: LaneConfig,
  row: Row,
  { path, selector }: RecipeReference,
): Promise<Variant[]> {
  if (!tree.blobId(path)) {
    const missing = `the recipe ${path} does not exist`;
    if (row.recipe !== undefined) throw new SubmissionError(missing);
    // A CONFIG_FILE may name a recipe of srt-slurm's own, but hardly in a folder that InferenceX keeps.
    const Refusal = tree.list(posix.dirname(path)).length > 0 ? SubmissionError : LaneError;
    throw new Refusal(`${missing}; a recipe that only srt-slurm's repository holds cannot be read`);
  }
  const sharedPath = sharedBlockPath(tree, lane, row);
  const [file, shared] = await Promise.all([readYaml(tree, path), sharedPath && readYaml(tree, sharedPath)]);
  const resolver = lane.recipeDir === undefined ? "launcher" : "binder";
  return blaming(path, () => {
    if (!isMap(file)) throw new SubmissionError("it is not a map");
    if (weightOf([file, shared]) > MAX_FILE_VALUES) throw new LaneError(`it holds more than ${MAX_FILE_VALUES} values`);
    return selectVariants(file, { selector, shared: mapAt(shared), resolver });
  });
}

/** One typed recipe from a variant of either schema, without its harmless keys. */
export function parseRecipe(variant: Variant["recipe"], harmless: Pipeline["harmless"]): Recipe {
  const isLegacy = (variant.schema ?? 1) === 1;
  const written = isLegacy ? fromSchema1(variant, mapAt(variant, "backend")) : variant;
  const { data, error } = recipeSchema.safeParse(written);
  if (!error) return data;
  const faults = error.issues.filter(({ code }) => code !== "unrecognized_keys").slice(0, 3);
  if (faults.length > 0)
    throw new LaneError(faults.map(({ path, message }) => `${path.join(".")}: ${message}`).join("; "));
  const unknown = error.issues.flatMap((issue) =>
    issue.code === "unrecognized_keys" ? issue.keys.map((key) => [...issue.path.map(String), key]) : [],
  );
  requireHarmless(
    unknown.map((path) => path.join(".")),
    harmless,
  );
  return recipeSchema.parse(unknown.reduce(withoutPath, written));
}

/** Names the recipe in any refusal. */
export async function blaming<T>(recipe: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof SubmissionError) throw new SubmissionError(`${recipe}: ${error.message}`);
    // Other subclasses pass unchanged, since their type matters: it may mark the failure as transient.
    throw error instanceof LaneError && error.constructor === LaneError
      ? new LaneError(`${recipe}: ${error.message}`)
      : error;
  }
}
