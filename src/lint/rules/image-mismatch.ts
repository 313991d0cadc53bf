import { isSameImage, shortImage } from "../../model/image-name.ts";
import { mapAt } from "../../upstream/recipe/values.ts";
import { fileLine } from "../lines.ts";
import { fault, type LaneRule, observeEach } from "../rule.ts";

/** A bare word is a cluster's alias for the key's image, and a path is a file that was made from it. */
const NAMES_IMAGE = /^[^/].*[/:]/;

export const imageMismatch: LaneRule = {
  code: "image-mismatch",
  observe: ({ tree, config, recipes }) =>
    observeEach(recipes, async ({ path, name, recipe }) => {
      const { container } = mapAt(recipe, "model");
      if (typeof container !== "string" || !NAMES_IMAGE.test(container)) return [];
      if (isSameImage(shortImage(container), shortImage(config.image))) return [];
      const text = `The recipe's container is ${container}, but the key's image is ${config.image}.`;
      const fix = config.recipeDir ? "Remove model.container: the binder writes it." : "Name the same image in both.";
      const at = (await fileLine(tree, path, container, name)) ?? { file: path };
      return [fault(at, text, fix)];
    }),
};
