import { draftOf } from "../../lanes/labels.ts";
import { fileLine } from "../lines.ts";
import { doubt, evidence, fault, type LaneRule, observeEach } from "../rule.ts";

export const acceptanceMissing: LaneRule = {
  code: "acceptance-missing",
  observe: ({ tree, points }) =>
    observeEach(points, async ({ row, concs, source, launch, engine, labels: { goldenAcceptance: golden } }) => {
      if (!golden) return [];
      const draft = draftOf(launch, engine)?.label;
      if (!golden.ok) return [doubt(`The golden acceptance length for ${draft} is unknown: ${golden.reason}.`)];
      if (golden.value === undefined) return [evidence(`${draft} verifies adaptively, which upstream exempts.`)];
      if (launch.syntheticAcceptance !== undefined) {
        return [evidence(`${draft} forces ${launch.syntheticAcceptance}, and the golden value is ${golden.value}.`)];
      }
      const text = `The launch drafts with ${draft}, and forces no acceptance length (right: the golden ${golden.value}).`;
      const fix = `Force ${golden.value} in throughput runs. Where the launcher injects it, the row needs a spec-decoding label.`;
      const at = (await fileLine(tree, source.path, /specul/i, source.override)) ?? { file: source.path };
      return [fault(at, text, fix, { row, concs })];
    }),
};
