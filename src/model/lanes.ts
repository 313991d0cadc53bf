import type { Lane, Output, Point } from "./page.ts";

export function allLanes({ pages }: Pick<Output, "pages">): Lane[] {
  return pages.flatMap((page) => page.lanes);
}

export function lanesByKey(output: Output | undefined): Map<string, Lane> {
  return new Map((output ? allLanes(output) : []).map((lane) => [lane.key, lane]));
}

export function heldLanes(output: Pick<Output, "pages">): { lane: string; reason: string }[] {
  return allLanes(output).flatMap(({ key, held }) => (held ? { lane: key, reason: held } : []));
}

export function lowestConc({ concs }: Pick<Point, "concs">): number {
  return Math.min(...concs);
}
