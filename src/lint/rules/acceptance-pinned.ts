import { valueIfOk } from "../../model/result.ts";
import { masterLine } from "../lines.ts";
import { fault, type LaneRule, observeEach } from "../rule.ts";

/** The launcher of schema 2 looks the length up itself. */
export const acceptancePinned: LaneRule = {
  code: "acceptance-pinned",
  observe: (lane) =>
    observeEach(lane.recipes, async ({ row, recipe }) => {
      const pinned = row.settings.SYNTHETIC_ACCEPTANCE_LENGTH;
      if (recipe.schema !== 2 || pinned === undefined) return [];
      const golden = valueIfOk(lane.points.find((point) => point.row === row)?.labels.goldenAcceptance);
      const text = `The row pins an acceptance length of ${pinned} (right: no pin; the launcher injects the golden ${golden ?? "value"}).`;
      const fix = "Remove SYNTHETIC_ACCEPTANCE and SYNTHETIC_ACCEPTANCE_LENGTH from additional-settings.";
      const at = await masterLine(lane, { row, setting: "SYNTHETIC_ACCEPTANCE_LENGTH" });
      return [fault(at, text, fix, { row })];
    }),
};
