import { draftOf } from "../../lanes/labels.ts";
import { masterLine } from "../lines.ts";
import { fault, type LaneRule, observeEach } from "../rule.ts";

/** The reverse is allowed: a labelled row may turn drafting off at some concurrencies. */
export const speculationLabel: LaneRule = {
  code: "speculation-label",
  observe: (lane) =>
    observeEach(lane.points, async ({ row, concs, launch, engine }) => {
      const draft = draftOf(launch, engine);
      if (!draft || row.specDecoding !== "none") return [];
      const text = `The row's spec-decoding is none, but the launch drafts with ${draft.label} (right: mtp or draft_model).`;
      const fix = "Label the row, or turn drafting off.";
      const at = await masterLine(lane, { row, field: "spec-decoding" });
      return [fault(at, text, fix, { row, concs })];
    }),
};
