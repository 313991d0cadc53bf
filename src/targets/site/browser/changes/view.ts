import { groupBy } from "../../../../model/collections.ts";
import { runUrl } from "../../../../model/links.ts";
import { counted } from "../../../../model/plain-text.ts";
import type { Report, ReportedFinding, Tally } from "../../../../model/report.ts";
import { type HiddenPoints, hiddenPointsOf } from "../../../../report/overlay-text.ts";
import { storyText, summaryOf } from "../../../../report/summary.ts";
import { headline } from "../../../../report/wording.ts";
import type { Catalog, Review } from "../../payload.ts";
import { readAddress, writeAddress } from "../address.ts";
import { type Child, code, html, joined, link, redraw } from "../dom.ts";
import {
  badge,
  commitLink,
  disclosure,
  laneList,
  linkedProse,
  list,
  prose,
  pullLink,
  section,
  table,
} from "../widgets.ts";
import { type Filter, filterControls, filteredLanes } from "./filters.ts";
import { laneCard } from "./lane-card.ts";
import { rowsOf } from "./rows.ts";
import { causeRows, overlaySection, reportTables } from "./tables.ts";

const TALLIES: (keyof Tally)[] = ["changed", "added", "removed", "identical"];

const LANES_ID = "lanes";

export function changesView(review: Review, catalog?: Catalog): HTMLElement {
  const body = html(
    "div",
    {},
    summarySection(review),
    decisionSection(review),
    overlaySection(review),
    laneSection(review, catalog),
    section("Command sets", [tallies(review)]),
    concernSections(review),
    reportTables(review),
  );
  return html("div", { class: "changes" }, heading(review), contents(body), body);
}

/** A link with filters is about the lanes that pass them, so it opens at those. */
export function scrollToResult(): void {
  const { page, lane, kind } = readAddress();
  if (page || lane || kind) document.getElementById(LANES_ID)?.scrollIntoView();
}

/** Buttons, because the fragment holds the filters. */
function contents(body: HTMLElement): HTMLElement {
  const buttons = [...body.querySelectorAll("h2")].map((title) =>
    html("button", { type: "button", click: () => goTo(title) }, title.firstChild?.textContent),
  );
  return html("nav", { class: "contents", "aria-label": "Contents" }, buttons);
}

function goTo(target: HTMLElement): void {
  target.tabIndex = -1;
  target.scrollIntoView();
  target.focus();
}

function summarySection({ diff, repoUrl }: Report): Child {
  function showLane(key: string | undefined): void {
    const cards = [...document.querySelectorAll<HTMLElement>("[data-lane]")];
    const target = cards.find(({ dataset }) => dataset.lane === key) ?? document.getElementById(LANES_ID);
    if (target) goTo(target);
  }
  const items = summaryOf(diff).map((line) => {
    const subject = html("button", { type: "button", click: () => showLane(line.lanes[0]) }, prose(line.subject));
    return html("li", {}, subject, linkedProse(storyText(line), repoUrl));
  });
  return items.length > 0 && section("Summary", [html("ul", { class: "card summary" }, items)]);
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
      html("dt", {}, `Submitted, ${name}`),
      html("dd", {}, `${commandSets.submitted[name]}`, html("small", {}, `and ${commandSets.derived[name]} derived`)),
    ),
  );
  return html("dl", { class: "tallies" }, tiles);
}

function laneSection(review: Review, catalog?: Catalog): HTMLElement {
  const all = review.diff.lanes.map((lane) => ({ lane, rows: rowsOf(lane) }));
  const count = html("small", { role: "status" });
  const cards = html("div", { class: "lanes" });

  function draw(filter: Filter): void {
    const lanes = filteredLanes(all, filter);
    const options = { review, catalog, unfolded: Boolean(filter.lane || filter.kind), withPerformance: !filter.kind };
    const empty = all.length === 0 ? "No lane changed." : "No change matches these filters.";
    redraw(count, all.length > 0 && `${lanes.length} of ${counted(all.length, "lane")}`);
    redraw(
      cards,
      lanes.map((each) => laneCard({ ...each, ...options })),
      lanes.length === 0 && html("p", { class: "card empty" }, empty),
    );
  }

  function apply(filter: Filter): void {
    draw(filter);
    writeAddress({ view: "changes", ...filter });
  }

  const { page, lane, kind } = readAddress();
  draw({ page, lane, kind });
  const controls = all.length > 0 && filterControls(review.diff, all, { page, lane, kind }, apply);
  return html("section", { class: "block", id: LANES_ID }, html("h2", {}, "Before and after", count), controls, cards);
}

function decisionSection({ decisions, repoUrl }: Review): Child {
  const [fresh = [], open = []] = [true, false].map((isNew) =>
    decisions
      .filter((each) => each.isNew === isNew)
      .map(({ text, lanes }) =>
        html("li", {}, linkedProse(text, repoUrl), html("div", { class: "muted" }, laneList(lanes))),
      ),
  );
  const nothing = html("p", {}, open.length > 0 ? "Nothing new." : "Nothing.");
  const title = html("summary", {}, `${counted(open.length, "earlier decision")} still open`);
  return section("To decide", [
    fresh.length > 0 ? html("ul", { class: "callout warn decisions" }, fresh) : nothing,
    open.length > 0 && html("details", {}, title, html("ul", { class: "card decisions" }, open)),
  ]);
}

/** The evidence behind the decisions. */
function concernSections({ overlays, held, findings, repoUrl }: Report): Child[] {
  const undone = overlays.flatMap(({ pr, wouldUndo }) =>
    wouldUndo.map(({ lane, changes }) => [
      code(lane),
      pullLink(repoUrl, pr),
      changes.length > 3 ? disclosure(counted(changes.length, "change"), changes.map(prose)) : list(changes.map(prose)),
    ]),
  );
  const hidden = hiddenPointsOf(overlays).map((points) => hiddenRow(points, repoUrl));
  return [
    section("What stale overlays would undo", table(["Lane", "Overlay", "On main since"], undone)),
    section(
      "Verified points that an overlay hides",
      table(["Lane", "Concurrency", "Verified by", "Hidden by"], hidden),
    ),
    section("Held at their last good data", table(["Lane", "Why"], causeRows(held))),
    section(
      "Findings",
      table(
        ["Finding", "What and how to fix it"],
        [...groupBy(findings, ({ code, message, fix }) => `${code} ${message} ${fix}`).values()].map(findingRow),
      ),
    ),
  ];
}

function hiddenRow({ lane, concs, run, pr, overlay }: HiddenPoints, repoUrl: string): Child[] {
  return [
    code(lane),
    concs.join(", "),
    joined([run && link(runUrl(repoUrl, run), `Run ${run}`), pr !== null && pullLink(repoUrl, pr)], " · "),
    pullLink(repoUrl, overlay),
  ];
}

/** One finding, with all the lanes that have it. */
function findingRow(same: [ReportedFinding, ...ReportedFinding[]]): Child[] {
  const [{ code: name, message, fix }] = same;
  const isNew = same.some((each) => each.new);
  return [
    [name, isNew && [" ", badge("warn", "new")], html("small", {}, laneList(same.map(({ lane }) => lane)))],
    [prose(message), html("small", {}, prose(fix))],
  ];
}
