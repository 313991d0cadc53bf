import { isScalar } from "yaml";
import { parseRecipeFile, type RecipeFile } from "./recipe-file.ts";

const DAY = /^\d{4}-\d{2}-\d{2}$/;

/** Moves `meta.date_updated` forward to the latest of the days, and never back. */
export function writeDate(file: RecipeFile, days: string[]): RecipeFile {
  const node = file.root.getIn(["meta", "date_updated"], true);
  const latest = days
    .filter((day) => DAY.test(day))
    .sort()
    .at(-1);
  if (!latest || !isScalar(node) || !node.range) return file;
  const [old, [start]] = [String(node.value), node.range];
  if (!DAY.test(old) || old >= latest) return file;
  return parseRecipeFile(file.path, file.text.slice(0, start) + file.text.slice(start).replace(old, latest));
}
