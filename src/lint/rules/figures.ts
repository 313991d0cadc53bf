// The rules that `sync` and `check` share, each with the line that it is about.
import { acceptanceWrong } from "../../checks/figures/acceptance-wrong.ts";
import { gpuCount } from "../../checks/figures/gpu-count.ts";
import { kvLabel } from "../../checks/figures/kv-label.ts";
import type { FigureRule } from "../../checks/figures/rule.ts";
import { masterLine } from "../lines.ts";
import { type FileLine, type LaneRule, observeEach, type ReviewedLane, type ReviewedPoint } from "../rule.ts";
import { acceptanceLine } from "./acceptance-forced.ts";

function located(
  { code, fix, faultOf }: FigureRule,
  lineOf: (lane: ReviewedLane, point: ReviewedPoint) => Promise<FileLine>,
): LaneRule {
  return {
    code,
    observe: (lane) =>
      observeEach(lane.points, async (point) => {
        const { row, concs } = point;
        const text = faultOf({ ...point, declared: row.declared }, lane.facts);
        return text ? [{ verdict: "failed", text, fix, at: await lineOf(lane, point), row, concs }] : [];
      }),
  };
}

export const figureRules = [
  located(kvLabel, (lane, { row }) => masterLine(lane, { row, field: "kv-offloading" })),
  located(gpuCount, (lane, { row }) => masterLine(lane, { row })),
  located(acceptanceWrong, acceptanceLine),
];
