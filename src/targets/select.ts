import { ENGINES } from "../launch/engines/index.ts";
import { allLanes, keepLanes, lanesByKey } from "../model/lanes.ts";
import type { Lane, Output } from "../model/page.ts";
import type { Pipeline } from "../model/pipeline/index.ts";
import { factsOfLane, fits, type LaneFacts, matchesByField } from "../model/pipeline/lane-filter.ts";
import type { TargetSettings } from "../model/pipeline/targets.ts";
import type { Refusal } from "./target.ts";

const UNATTRIBUTED =
  "It is unattributed: no run was looked up, so its commands may not be the ones that were measured. " +
  "Run `agentx-mirror sync` without --git-only.";

export function settingsOf({ targets }: Pipeline, target: string): TargetSettings {
  return targets[target] ?? { include: {}, exclude: {} };
}

function isSelected({ include, exclude }: TargetSettings, facts: LaneFacts): boolean {
  return fits(include, facts) && !matchesByField(exclude, facts).some(Boolean);
}

export function selectLanes(output: Output, settings: TargetSettings): Output {
  return keepLanes(output, (lane) => isSelected(settings, factsOfLane(lane)));
}

/**
 * Whether the target's filters take a key. A lane that is skipped or gone is judged by the words of its key, which
 * upstream builds from its model, hardware and framework. What those do not tell excludes nothing.
 */
export function keyFilter(output: Output, pipeline: Pipeline, target: string): (key: string) => boolean {
  const lanes = lanesByKey(output);
  const profiles = Object.values(pipeline.targets).flatMap(({ profiles = {} }) => Object.entries(profiles));
  const vendors = new Map([
    ...profiles.map(([hardware, { brand }]) => [hardware, brand] as const),
    ...allLanes(output).map(({ hardware, vendor }) => [hardware, vendor] as const),
  ]);
  function factsInKey(key: string): LaneFacts {
    const hardware = key.split("-").find((word) => vendors.has(word));
    const engine = ENGINES.find(({ frameworks }) => frameworks.some((name) => `${key}-`.includes(`-${name}-`)));
    return {
      lane: key,
      page: key.split("-")[0],
      hardware,
      vendor: hardware && vendors.get(hardware),
      engine: engine?.id,
    };
  }
  return (key) => {
    const lane = lanes.get(key);
    return isSelected(settingsOf(pipeline, target), lane ? factsOfLane(lane) : factsInKey(key));
  };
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
