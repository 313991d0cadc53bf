import { attempt } from "../../model/result.ts";
import { recipeReference, usesRecipe } from "../../upstream/recipe/files.ts";
import { readVariants } from "../../upstream/recipe.ts";
import { type FileLine, masterLine, syntaxErrorLine } from "../lines.ts";
import { fault, type LaneRule, type ReviewedLane } from "../rule.ts";

/** Any other failure to render may be a limit of this tool. */
export const recipeUnresolved: LaneRule = {
  code: "recipe-unresolved",
  async observe(lane) {
    const { rendered } = lane;
    if (rendered.ok || !rendered.submittersFault) return [];
    const fix = "Correct the recipe, or the row that selects it.";
    return [fault(await causeLine(lane), `It cannot start: ${rendered.reason}.`, fix)];
  },
};

/** The first row whose recipe cannot be read, or that recipe's syntax error. Otherwise the key. */
async function causeLine(lane: ReviewedLane): Promise<FileLine> {
  const { tree, config } = lane;
  for (const row of config.rows.filter((each) => usesRecipe(config, each))) {
    const read = await attempt(() => readVariants(tree, config, row, recipeReference(tree, config, row)));
    if (read.ok) continue;
    const broken = await attempt(() => syntaxErrorLine(tree, recipeReference(tree, config, row).path));
    return (broken.ok && broken.value) || masterLine(lane, { row, field: "srt-recipe", setting: "CONFIG_FILE" });
  }
  return masterLine(lane);
}
