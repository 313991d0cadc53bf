import { layoutOf } from "../../upstream/layout.ts";
import { pythonStr } from "../../upstream/python/text.ts";
import { mapAt } from "../../upstream/recipe/values.ts";
import { fileLine } from "../lines.ts";
import { fault, type LaneRule, observeEach, type ReviewedLane } from "../rule.ts";

/** The binder refuses a fragment that sets one of its fields, even to the value that it would write. */
export const fragmentField: LaneRule = {
  code: "fragment-field",
  async observe(lane) {
    if (!(await binderRefuses(lane))) return [];
    return observeEach(lane.recipes, ({ path, name, recipe }) =>
      observeEach(lane.facts.boundFields, async (field) => {
        const parents = field.split(".");
        const leaf = parents.pop() ?? "";
        const value = mapAt(recipe, ...parents)[leaf];
        if (value === undefined) return [];
        const at = (await fileLine(lane.tree, path, `${leaf}:`, name)) ?? { file: path };
        const text = `The fragment sets ${field} to ${pythonStr(value)} (right: unset, since the binder writes it).`;
        return [fault(at, text, "Remove the field. The launcher refuses the recipe with it.")];
      }),
    );
  },
};

async function binderRefuses({ tree, config }: ReviewedLane): Promise<boolean> {
  const binder = `${layoutOf(tree).root}infx/srt_slurm/workload.py`;
  return Boolean(config.recipeDir && tree.blobId(binder) && (await fileLine(tree, binder, "def check_fragment")));
}
