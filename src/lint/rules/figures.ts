// The rules that `sync` and `check` share, each with the line that it is about.
import { acceptanceWrong } from "../../checks/figures/acceptance-wrong.ts";
import { gpuCount } from "../../checks/figures/gpu-count.ts";
import { kvLabel } from "../../checks/figures/kv-label.ts";
import type { FigureRule } from "../../checks/figures/rule.ts";
import { lookUp } from "../../model/collections.ts";
import { type FileLine, masterLine } from "../lines.ts";
import { doubt, fault, type LaneRule, observeEach, type ReviewedLane, type ReviewedPoint } from "../rule.ts";
import { acceptanceLine } from "./acceptance-forced.ts";

function located(
  { code, fix, faultOf }: FigureRule,
  lineOf: (lane: ReviewedLane, point: ReviewedPoint) => Promise<FileLine>,
): LaneRule {
  return {
    code,
    observe: (lane) =>
      observeEach(lane.points, async (point) => {
        const text = faultOf({ ...point, declared: point.row.declared }, lane.facts);
        return text ? [fault(await lineOf(lane, point), text, fix, point)] : [];
      }),
  };
}

/** The shared rule is silent on a backend that the pipeline does not list. */
const unlistedBackend: LaneRule = {
  code: kvLabel.code,
  observe: async ({ points, facts }) =>
    points.flatMap(({ labels: { kvBackend }, launch }) =>
      kvBackend && launch.kv === "none" && !lookUp(facts.kvBackends, kvBackend)
        ? doubt(`The row's backend is ${kvBackend}, and the workers have no offload setting that this tool knows.`)
        : [],
    ),
};

export const figureRules = [
  unlistedBackend,
  located(kvLabel, (lane, { row }) => masterLine(lane, { row, field: "kv-offloading" })),
  located(gpuCount, (lane, { row }) => masterLine(lane, { row })),
  located(acceptanceWrong, acceptanceLine),
];
