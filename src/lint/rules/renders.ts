import { engineFor } from "../../launch/engines/index.ts";
import { attemptSync } from "../../model/result.ts";
import { usesRecipe } from "../../upstream/recipe/files.ts";
import { masterLine } from "../lines.ts";
import type { LaneRule, ReviewedLane } from "../rule.ts";

/** Any other failure to render may be a limit of this tool. */
export const recipeUnresolved: LaneRule = {
  code: "recipe-unresolved",
  async observe(lane) {
    const { rendered } = lane;
    if (rendered.ok || !rendered.submittersFault) return [];
    const fix = "Correct the recipe, or the row that selects it.";
    return [{ verdict: "failed", text: `It cannot start: ${rendered.reason}.`, fix, at: await masterLine(lane) }];
  },
};

export const scriptUnresolved: LaneRule = {
  code: "script-unresolved",
  async observe(lane) {
    if (lane.rendered.ok || !lacksScript(lane)) return [];
    const fix = "Add the launch script that the key's fields name.";
    return [{ verdict: "failed", text: `It cannot start: ${lane.rendered.reason}.`, fix, at: await masterLine(lane) }];
  },
};

/** A framework that this tool does not know may name its scripts otherwise. */
function lacksScript({ config, ownFiles }: ReviewedLane): boolean {
  const needsScript = !config.multinode && !config.rows.some((row) => usesRecipe(config, row));
  return needsScript && ownFiles.length === 0 && attemptSync(() => engineFor(config.framework)).ok;
}
