import type { Lane, Output, Page } from "../model/page.ts";
import type { Pipeline } from "../model/pipeline/index.ts";
import type { LaneFilter, TargetSettings } from "../model/pipeline/targets.ts";
import { matchesWildcard } from "../model/wildcard.ts";
import type { Refusal } from "./target.ts";

const UNATTRIBUTED =
  "It is unattributed: no run was looked up, so its commands may not be the ones that were measured. " +
  "Run `agentx-mirror sync` without --git-only.";

/** The output without the other lanes, and without the pages that this leaves empty. */
function keepLanes(output: Output, isKept: (lane: Lane, page: Page) => boolean): Output {
  const pages = output.pages.map((page) => ({ ...page, lanes: page.lanes.filter((lane) => isKept(lane, page)) }));
  return { ...output, pages: pages.filter((page) => page.lanes.length > 0) };
}

/** For each field that the filter sets, whether the lane matches it. */
function matchesByField(filter: LaneFilter, lane: Lane, page: Page): boolean[] {
  const facts = { engine: lane.engine, vendor: lane.vendor, hardware: lane.hardware, page: page.id, lane: lane.key };
  return Object.entries(facts).flatMap(([field, value]) => {
    const patterns = filter[field as keyof LaneFilter];
    return patterns?.length ? [patterns.some((pattern) => matchesWildcard(pattern, value))] : [];
  });
}

export function settingsOf({ targets }: Pipeline, target: string): TargetSettings {
  return targets[target] ?? { include: {}, exclude: {} };
}

export function selectLanes(output: Output, { include, exclude }: TargetSettings): Output {
  return keepLanes(
    output,
    (lane, page) =>
      matchesByField(include, lane, page).every(Boolean) && !matchesByField(exclude, lane, page).some(Boolean),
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
