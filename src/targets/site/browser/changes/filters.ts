import type { Diff, LaneDiff } from "../../../../model/report.ts";
import { html } from "../dom.ts";
import type { ChangeRow, RowKind } from "./rows.ts";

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

/** An absent or empty field lets everything through. */
export type Filter = Partial<Record<"page" | "lane" | "kind", string>>;
type FilterOption = [value: string, label: string];

interface LaneWithRows {
  lane: LaneDiff;
  rows: ChangeRow[];
}

export function filteredLanes(lanes: LaneWithRows[], filter: Filter): LaneWithRows[] {
  return lanes
    .filter(({ lane: { page, lane } }) => passes(page, filter.page) && passes(lane, filter.lane))
    .map(({ lane, rows }) => ({ lane, rows: rows.filter(({ kind }) => passes(kind, filter.kind)) }))
    .filter(({ rows }) => rows.length > 0 || !filter.kind);
}

function passes(value: string, wanted: string | undefined): boolean {
  return !wanted || value === wanted;
}

/** The menus are built once, since a menu that is replaced forgets what is being typed into it. */
export function filterControls(
  { pages }: Diff,
  lanes: LaneWithRows[],
  first: Filter,
  apply: (filter: Filter) => void,
): HTMLElement {
  const laneOptions = (page?: string): FilterOption[] =>
    filteredLanes(lanes, { page }).map(({ lane: { lane } }) => [lane, lane]);
  const pageOptions = pages.flatMap(({ page, title }): FilterOption[] =>
    laneOptions(page).length > 0 ? [[page, title]] : [],
  );
  const kinds = new Set(lanes.flatMap(({ rows }) => rows.map(({ kind }): string => kind)));
  const kindOptions = Object.entries(KIND_LABELS).filter(([kind]) => kinds.has(kind));
  const page = html("select", { id: "filter-page", change: changePage }, optionsOf(pageOptions, first.page));
  const lane = html("select", { id: "filter-lane", change }, optionsOf(laneOptions(first.page), first.lane));
  const kind = html("select", { id: "filter-kind", change }, optionsOf(kindOptions, first.kind));

  function change(): void {
    apply({ page: page.value, lane: lane.value, kind: kind.value });
  }

  function changePage(): void {
    const options = laneOptions(page.value);
    lane.replaceChildren(...optionsOf(options, options.find(([value]) => value === lane.value)?.[0]));
    change();
  }

  const menus = Object.entries({ Page: page, Lane: lane, Kind: kind }).map(([label, select]) =>
    html("div", {}, html("label", { for: select.id }, label), select),
  );
  return html("div", { class: "filters" }, menus);
}

function optionsOf(options: FilterOption[], current: string | undefined): HTMLElement[] {
  const all: FilterOption[] = [["", "All"], ...options];
  // A link from an earlier report may name what this one lacks. The menu must still say what filters the list.
  if (current && !options.some(([value]) => value === current)) all.push([current, current]);
  return all.map(([value, text]) => html("option", { value, selected: value === current }, text));
}
