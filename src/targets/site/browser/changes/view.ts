import { counted } from "../../../../model/plain-text.ts";
import type { LaneDiff, Report, Tally } from "../../../../model/report.ts";
import { headline } from "../../../../report/wording.ts";
import type { Catalog, Review } from "../../payload.ts";
import { addressOf, readAddress, writeAddress } from "../address.ts";
import { type Child, html, redraw } from "../dom.ts";
import { commitLink } from "../widgets.ts";
import { concernSections, decisionSection } from "./concerns.ts";
import { type Filter, filterControls, filteredLanes } from "./filters.ts";
import { laneCard } from "./lane-card.ts";
import { reportTables } from "./tables.ts";

const TALLIES: (keyof Tally)[] = ["changed", "added", "removed", "identical"];

export function changesView(report: Review, catalog?: Catalog): HTMLElement {
  return html(
    "div",
    { class: "changes" },
    heading(report),
    tallies(report),
    decisionSection(report),
    laneSection(report, catalog),
    concernSections(report),
    reportTables(report),
  );
}

function heading({ base, pin, repoUrl, diff, gitOnly }: Report): Child {
  const [before, after] = [base.pin, pin].map((sha) => sha && commitLink(repoUrl, sha));
  const move = base.pin === pin ? ["The pin stays at ", after] : ["The pin moves from ", before, " to ", after];
  const text = base.pin ? [`Compared with ${base.label}. `, move, "."] : "There is no earlier output to compare with.";
  return [
    html("h1", {}, headline(diff)),
    html("p", { class: "muted" }, text, gitOnly && " Git only: no service was asked."),
  ];
}

function tallies({ diff: { commandSets } }: Report): HTMLElement {
  const tiles = TALLIES.map((name) =>
    html(
      "div",
      { class: "card" },
      html("dt", {}, `Command sets ${name}`),
      html("dd", {}, `${commandSets.submitted[name]}`, html("small", {}, `and ${commandSets.derived[name]} derived`)),
    ),
  );
  return html("dl", { class: "tallies" }, tiles);
}

function laneSection({ diff, repoUrl }: Report, catalog?: Catalog): HTMLElement {
  const root = html("section", { class: "block" });

  function draw(filter: Filter): void {
    const lanes = filteredLanes(diff, filter);
    const count = `${lanes.length} of ${counted(diff.lanes.length, "lane")}`;
    const unfolded = Boolean(filter.lane || filter.kind);
    const empty = diff.lanes.length === 0 ? "No lane changed." : "No change matches these filters.";
    redraw(
      root,
      html("h2", {}, "Before and after", diff.lanes.length > 0 && html("small", { role: "status" }, count)),
      diff.lanes.length > 0 && filterControls(diff, filter, apply),
      lanes.map(({ lane, rows }) =>
        laneCard(lane, rows, { repoUrl, commandsAddress: commandsAddress(lane, catalog), unfolded }),
      ),
      lanes.length === 0 && html("p", { class: "card empty" }, empty),
    );
  }

  function apply(filter: Filter): void {
    draw(filter);
    writeAddress({ view: "changes", ...filter });
  }

  const { page, lane, kind } = readAddress();
  draw({ page, lane, kind });
  return root;
}

function commandsAddress({ page, lane, engine, hardware }: LaneDiff, catalog?: Catalog): string | undefined {
  const point = catalog?.pages.find(({ id }) => id === page)?.lanes.find(({ key }) => key === lane)?.points[0];
  return point && addressOf({ model: page, engine, hardware, deployment: point.deploymentId });
}
