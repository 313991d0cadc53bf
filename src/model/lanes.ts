import { ascending, unique } from "./collections.ts";
import type { Note } from "./launch.ts";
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

export function frozenPages({ pages }: Pick<Output, "pages">): { page: string; reason: string }[] {
  return pages.flatMap(({ id, frozen }) => (frozen ? { page: id, reason: frozen } : []));
}

export function hardwareLabel(labels: Output["hardware"], id: string): string {
  return labels.find((each) => each.id === id)?.label ?? id.toUpperCase();
}

/** Those of the labelled hardware that these lanes run on, in display order, and then any other of theirs. */
export function hardwareOf(lanes: Lane[], labels: Output["hardware"]): Output["hardware"] {
  const used = lanes.map(({ hardware }) => hardware);
  const ids = unique([...labels.map(({ id }) => id), ...used]).filter((id) => used.includes(id));
  return ids.map((id) => ({ id, label: hardwareLabel(labels, id) }));
}

/** Each concurrency once, in ascending order. */
export function concsOf(points: readonly Pick<Point, "concs">[]): number[] {
  return ascending(unique(points.flatMap(({ concs }) => concs)));
}

/** Each concurrency of each point counts. */
export function pointCount(points: readonly Pick<Point, "concs">[]): number {
  return points.reduce((sum, { concs }) => sum + concs.length, 0);
}

export function lowestConc({ concs }: Pick<Point, "concs">): number {
  return Math.min(...concs);
}

/** The output without the other lanes, and without the pages that this leaves empty. */
export function keepLanes(output: Output, isKept: (lane: Lane) => boolean): Output {
  const pages = output.pages.map((page) => ({ ...page, lanes: page.lanes.filter(isKept) }));
  return { ...output, pages: pages.filter((page) => page.lanes.length > 0) };
}

export const SUPERSEDED = "The dashboard no longer plots this point: a later run of a sibling lane replaced its curve.";

/** The codes of the notes that say how the dashboard's figures for a point mislead. */
export const FIGURE_CODES = ["kv-label", "gpu-count", "acceptance-wrong"] as const;

export function isAboutFigures(note: Note): boolean {
  return FIGURE_CODES.some((code) => code === note.code);
}
