import { runUrl } from "../../../../model/links.ts";
import type { OverlayOutcome } from "../../../../model/outcome.ts";
import { counted } from "../../../../model/plain-text.ts";
import type { LaneDiff, Report, ReportedFinding, Tally } from "../../../../model/report.ts";
import { headline } from "../../../../report/wording.ts";
import type { Catalog, ReportWithDecisions } from "../../payload.ts";
import { addressOf, readAddress, writeAddress } from "../address.ts";
import { type Child, code, html, joined, link, redraw } from "../dom.ts";
import { badge, commitLink, laneList, list, prose, pullLink, section, table } from "../widgets.ts";
import { laneCard } from "./lane-card.ts";
import { type Filter, filterControls, filteredLanes } from "./rows.ts";
import { reportTables } from "./tables.ts";

const TALLIES: (keyof Tally)[] = ["changed", "added", "removed", "identical"];

export function changesView(report: ReportWithDecisions, catalog?: Catalog): HTMLElement {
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

/** The same items that open report.md. */
function decisionSection({ decisions, repoUrl }: ReportWithDecisions): Child {
  const items = decisions.map(({ pull, text, lanes, isNew }) =>
    html(
      "li",
      {},
      isNew && [badge("warn", "new"), " "],
      pull && [pullLink(repoUrl, pull.pr), " "],
      prose(text),
      html("div", { class: "muted" }, laneList(lanes)),
    ),
  );
  return items.length > 0 && section("To decide", [html("ul", { class: "callout warn decisions" }, items)]);
}

/** The evidence behind the decisions. */
function concernSections({ overlays, held, findings, repoUrl }: Report): Child[] {
  const undone = overlays.flatMap(({ pr, wouldUndo }) =>
    wouldUndo.map(({ lane, changes }) => [code(lane), pullLink(repoUrl, pr), list(changes.map(prose))]),
  );
  const hidden = overlays.flatMap((overlay) => hiddenRows(overlay, repoUrl));
  const heldRows = held.map(({ lane, reason }) => [code(lane), prose(reason)]);
  return [
    section("What refused overlays would undo", table(["Lane", "Overlay", "On main since"], undone)),
    section(
      "Verified points that an overlay hides",
      table(["Lane", "Concurrency", "Verified by", "Hidden by"], hidden),
    ),
    section("Held at their last good data", table(["Lane", "Why"], heldRows)),
    section("Findings", table(["Finding", "What and how to fix it"], findings.map(findingRow))),
  ];
}

function hiddenRows(overlay: OverlayOutcome, repoUrl: string): Child[][] {
  return overlay.hides.map(({ lane, concs, run, pr }) => [
    code(lane),
    concs.join(", "),
    joined([run && link(runUrl(repoUrl, run), `Run ${run}`), pr !== null && pullLink(repoUrl, pr)], " · "),
    pullLink(repoUrl, overlay.pr),
  ]);
}

function findingRow({ code: name, lane, message, fix, new: isNew }: ReportedFinding): Child[] {
  return [
    [name, isNew && [" ", badge("warn", "new")], html("small", {}, code(lane))],
    [prose(message), html("small", {}, prose(fix))],
  ];
}
