import { draftOf } from "../../lanes/labels.ts";
import { valueIfOk } from "../../model/result.ts";
import type { FigureRule } from "./rule.ts";

/** Golden lengths have two decimals. */
const ROUNDING = 0.005;

export const acceptanceWrong: FigureRule = {
  code: "acceptance-wrong",
  fix: "Force the golden value for this draft length, thinking on. TensorRT-LLM's variable takes it less one.",
  faultOf({ launch, labels, engine }) {
    const [forced, golden] = [launch.syntheticAcceptance, valueIfOk(labels.goldenAcceptance)];
    if (forced === undefined || golden === undefined || Math.abs(forced - golden) <= ROUNDING) return undefined;
    return (
      `The benchmark forces an acceptance length of ${forced}, but the golden value for ` +
      `${draftOf(launch, engine)?.label} is ${golden}, so its speed is ${forced > golden ? "over" : "under"}stated.`
    );
  },
};
