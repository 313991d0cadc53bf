import { laneInputs } from "../../lanes/reader.ts";
import { engineFor } from "../../launch/engines/index.ts";
import { attemptSync } from "../../model/result.ts";
import { usesRecipe } from "../../upstream/recipe/files.ts";
import { masterLine } from "../lines.ts";
import { fault, type LaneRule, type ReviewedLane } from "../rule.ts";

export const scriptUnresolved: LaneRule = {
  code: "script-unresolved",
  async observe(lane) {
    if (lane.rendered.ok || !lacksScript(lane) || (await editsLauncher(lane))) return [];
    const fix = "Give each row an srt-recipe, or add the launch script that the key's fields name.";
    return [fault(await masterLine(lane), `It cannot start: ${lane.rendered.reason}.`, fix)];
  },
};

/** A framework that this tool does not know may name its scripts otherwise. */
function lacksScript({ config, ownFiles }: ReviewedLane): boolean {
  const needsScript = !config.multinode && !config.rows.some((row) => usesRecipe(config, row));
  return needsScript && ownFiles.length === 0 && attemptSync(() => engineFor(config.framework)).ok;
}

/** An edited launcher may pick its script by any name. */
async function editsLauncher({ tree, base, config }: ReviewedLane): Promise<boolean> {
  const { shared } = await laneInputs(tree, config);
  return shared.some((path) => path.includes("runners/launch_") && tree.blobId(path) !== base.blobId(path));
}
