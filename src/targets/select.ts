import { keepLanes } from "../model/lanes.ts";
import type { Lane, Output } from "../model/page.ts";
import type { Pipeline } from "../model/pipeline/index.ts";
import { factsOfLane, fits, matchesByField } from "../model/pipeline/lane-filter.ts";
import type { TargetSettings } from "../model/pipeline/targets.ts";
import type { Refusal } from "./target.ts";

const UNATTRIBUTED =
  "It is unattributed: no run was looked up, so its commands may not be the ones that were measured. " +
  "Run `agentx-mirror sync` without --git-only.";

export function settingsOf({ targets }: Pipeline, target: string): TargetSettings {
  return targets[target] ?? { include: {}, exclude: {} };
}

export function selectLanes(output: Output, { include, exclude }: TargetSettings): Output {
  return keepLanes(
    output,
    (lane) => fits(include, factsOfLane(lane)) && !matchesByField(exclude, factsOfLane(lane)).some(Boolean),
  );
}

function isAttributed(lane: Lane): boolean {
  return lane.points.every((point) => point.status !== "unattributed");
}

export function refuseUnattributed(output: Output): { output: Output; refused: Refusal[] } {
  const refused = output.pages.flatMap((page) =>
    page.lanes
      .filter((lane) => !isAttributed(lane))
      .map(({ key }) => ({ page: page.id, lane: key, reason: UNATTRIBUTED })),
  );
  return { output: keepLanes(output, isAttributed), refused };
}
