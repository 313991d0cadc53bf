import { unique } from "../../../../model/collections.ts";
import type { Change, ChangeKind, Diff, LaneDiff, PointGroup } from "../../../../model/report.ts";
import { placeText, pointsText, scopeText } from "../../../../report/wording.ts";
import { html } from "../dom.ts";

type RowKind = ChangeKind | "lane" | "points";

/** One line of the side-by-side table. */
export interface ChangeRow extends Pick<Change, "name" | "path" | "before" | "after"> {
  kind: RowKind;
  part: "submitted" | "derived" | "provenance";
  /** The processes, points and command sets that it applies to. */
  scope: string;
}

const KIND_LABELS: Record<RowKind, string> = {
  lane: "Lanes",
  points: "Points",
  image: "Images",
  checkpoint: "Checkpoints",
  deployment: "Deployments",
  variant: "Routers and KV tiers",
  process: "Processes",
  flag: "Flags",
  variable: "Variables",
  file: "Files",
  setup: "Setup",
  disclosure: "Disclosures",
  provenance: "Provenance",
};

function rowsOf(lane: LaneDiff): ChangeRow[] {
  return [
    ...wholeRows(lane),
    ...lane.changes.map((change) => rowOf(change, "submitted")),
    ...lane.derivedChanges.map((change) => rowOf(change, "derived")),
    ...lane.provenanceChanges.map((change) => rowOf(change, "provenance")),
  ];
}

function wholeRows({ kind, images, pointsAdded, pointsRemoved }: LaneDiff): ChangeRow[] {
  const isWhole = kind === "added" || kind === "removed";
  const [before, after] = [pointsRemoved, pointsAdded].map((groups) => groups.map(groupText).join("\n") || null);
  const shared = { part: "submitted", scope: "" } as const;
  if (!isWhole) {
    if (!before && !after) return [];
    return [
      { ...shared, kind: "points", name: "points removed or added", before: before ?? null, after: after ?? null },
    ];
  }
  const text = [before ?? after, ...images].filter(Boolean).join("\n");
  const sides = kind === "added" ? { before: null, after: text } : { before: text, after: null };
  return [{ ...shared, kind: "lane", name: "points and image", ...sides }];
}

function rowOf(change: Change, part: ChangeRow["part"]): ChangeRow {
  const { kind, name, path, before, after } = change;
  const scope = [placeText(change), scopeText(change)].filter(Boolean).join(" · ");
  return { kind, name, path, before, after, part, scope };
}

function groupText(group: PointGroup): string {
  return pointsText([group]);
}

/** Splits a text into what it starts with, what differs from the other text, and what it ends with, at whole words. */
export function splitAtDifference(text: string, other: string): [string, string, string] {
  const words = wordsOf(text);
  const others = wordsOf(other);
  const most = Math.min(words.length, others.length);
  let start = 0;
  while (start < most && words[start] === others[start]) start++;
  let end = 0;
  while (start + end < most && words.at(-1 - end) === others.at(-1 - end)) end++;
  const stop = words.length - end;
  return [words.slice(0, start).join(""), words.slice(start, stop).join(""), words.slice(stop).join("")];
}

function wordsOf(text: string): string[] {
  return text.match(/[\w.]+|[^\w.]/gu) ?? [];
}

/** An absent or empty field lets everything through. */
export type Filter = Partial<Record<"page" | "lane" | "kind", string>>;
type FilterOption = [value: string, label: string];

export function filteredLanes({ lanes }: Diff, filter: Filter): { lane: LaneDiff; rows: ChangeRow[] }[] {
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
  const pageOptions = pages.map(({ page, title }): FilterOption => [page, title]);
  const laneOptions = lanes.map(({ lane: { lane } }): FilterOption => [lane, lane]);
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
  options: FilterOption[],
  current: string | undefined,
  pick: (value: string) => void,
): HTMLElement {
  const id = `filter-${label.toLowerCase()}`;
  const all: FilterOption[] = [["", "All"], ...options];
  // A link from an earlier report may name what this one lacks. The menu must still say what filters the list.
  if (current && !options.some(([value]) => value === current)) all.push([current, current]);
  const items = all.map(([value, text]) => html("option", { value, selected: value === current }, text));
  const select = html("select", { id, change: () => pick(select.value) }, items);
  return html("div", {}, html("label", { for: id }, label), select);
}
