import { unique } from "../../../../model/collections.ts";
import type { Diff, LaneDiff } from "../../../../model/report.ts";
import { html } from "../dom.ts";
import { KIND_LABELS, type Row, rowsOf } from "./rows.ts";

/** An absent or empty field lets everything through. */
export type Filter = Partial<Record<"page" | "lane" | "kind", string>>;
type Option = [value: string, label: string];

export function filteredLanes({ lanes }: Diff, filter: Filter): { lane: LaneDiff; rows: Row[] }[] {
  return lanes
    .filter(({ page, lane }) => passes(page, filter.page) && passes(lane, filter.lane))
    .map((lane) => ({ lane, rows: rowsOf(lane).filter(({ kind }) => passes(kind, filter.kind)) }))
    .filter(({ rows }) => rows.length > 0 || !filter.kind);
}

function passes(value: string, wanted: string | undefined): boolean {
  return !wanted || value === wanted;
}

export function filterControls(diff: Diff, filter: Filter, apply: (filter: Filter) => void): HTMLElement {
  const pages = diff.pages.filter(({ page }) => diff.lanes.some((lane) => lane.page === page));
  const lanes = filteredLanes(diff, { page: filter.page });
  const kinds = unique(diff.lanes.flatMap(rowsOf).map(({ kind }): string => kind));
  const pageOptions = pages.map(({ page, title }): Option => [page, title]);
  const laneOptions = lanes.map(({ lane: { lane } }): Option => [lane, lane]);
  const kindOptions = Object.entries(KIND_LABELS).filter(([kind]) => kinds.includes(kind));
  return html(
    "div",
    { class: "filters" },
    menu("Page", pageOptions, filter.page, (page) => apply({ page, kind: filter.kind })),
    menu("Lane", laneOptions, filter.lane, (lane) => apply({ ...filter, lane })),
    menu("Kind", kindOptions, filter.kind, (kind) => apply({ ...filter, kind })),
  );
}

function menu(
  label: string,
  options: Option[],
  current: string | undefined,
  pick: (value: string) => void,
): HTMLElement {
  const id = `filter-${label.toLowerCase()}`;
  const all: Option[] = [["", "All"], ...options];
  // A link from an earlier report may name what this one lacks. The menu must still say what filters the list.
  if (current && !options.some(([value]) => value === current)) all.push([current, current]);
  const items = all.map(([value, text]) => html("option", { value, selected: value === current }, text));
  const select = html("select", { id, change: () => pick(select.value) }, items);
  return html("div", {}, html("label", { for: id }, label), select);
}
