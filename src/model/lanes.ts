import type { Lane, Output, Point } from "./page.ts";

export function allLanes({ pages }: Pick<Output, "pages">): Lane[] {
  return pages.flatMap((page) => page.lanes);
}

export function lowestConc({ concs }: Pick<Point, "concs">): number {
  return Math.min(...concs);
}
