import { groupBy } from "../../../../model/collections.ts";
import { counted, printable } from "../../../../model/plain-text.ts";
import type { LaneDiff } from "../../../../model/report.ts";
import { causeText } from "../../../../report/lane-cause.ts";
import { NAMED_KINDS, pointsText } from "../../../../report/wording.ts";
import type { Catalog, Review } from "../../payload.ts";
import { type Child, code, html, joined } from "../dom.ts";
import { badge, codes, linkedProse, muted, prose, type Tone } from "../widgets.ts";
import { commandComparison, explorerAddress } from "./commands.ts";
import { performancePanel } from "./performance.ts";
import { type ChangeRow, splitAtDifference } from "./rows.ts";

const LANE_KINDS: Record<LaneDiff["kind"], [Tone, string]> = {
  added: ["good", "Added"],
  removed: ["bad", "Removed"],
  changed: ["warn", "Changed"],
  "derived-only": ["derived", "Derived commands only"],
  "provenance-only": ["plain", "Provenance only"],
};

const FOLDED: [ChangeRow["part"], string][] = [
  ["new", "of new points, against those that they resemble"],
  ["derived", "to derived command sets"],
  ["provenance", "of provenance"],
];

interface LaneCard {
  lane: LaneDiff;
  rows: ChangeRow[];
  review: Review;
  catalog?: Catalog;
  /** Also open the derived and provenance changes, which are folded otherwise. */
  unfolded: boolean;
  withPerformance: boolean;
}

export function laneCard(card: LaneCard): HTMLElement {
  const { lane, rows, review, catalog, unfolded } = card;
  // A changed setting says more than a list of points does.
  const leading = rows.find(({ kind, point }) => point && NAMED_KINDS.includes(kind));
  const address = explorerAddress(catalog, lane, leading ?? rows.find(({ point }) => point) ?? {});
  const cause = causeText(lane);
  const facts = [
    cause && linkedProse(cause, review.repoUrl),
    lane.replaces.length > 0 && ["Replaces ", codes(lane.replaces)],
    lane.replacedBy.length > 0 && ["Replaced by ", codes(lane.replacedBy)],
    address && html("a", { href: address }, "See the commands"),
  ];
  const parts = groupBy(rows, ({ part }) => part);
  const folds = FOLDED.map(([part, words]) => {
    const folded = parts.get(part);
    const summary = folded && html("summary", {}, `${counted(folded.length, "change")} ${words}`);
    return summary && html("details", { open: unfolded }, summary, diffTable(card, folded));
  });
  return html(
    "article",
    { class: "card lane", "data-lane": lane.lane },
    html("header", {}, html("h3", {}, lane.lane), badges(card), muted(joined(facts, " · "))),
    diffTable(card, parts.get("submitted")),
    card.withPerformance && lane.performance && performancePanel(lane.performance),
    folds,
  );
}

function badges({ lane, review }: LaneCard): Child[] {
  const isHeld = review.held.some((each) => each.lane === lane.lane);
  return [
    isHeld && badge("warn", "Held"),
    !(isHeld && lane.kind === "provenance-only") && badge(...LANE_KINDS[lane.kind]),
  ];
}

const COLUMNS = ["What", "Before", "After", "Command"];

/** Changes that apply to the same points stand under one heading. */
function diffTable(card: LaneCard, rows: ChangeRow[] | undefined): Child {
  if (!rows) return undefined;
  const headings = COLUMNS.map((heading) => html("th", { scope: "col" }, heading));
  const groups = [...groupBy(rows, ({ scope }) => scope)].map(([scope, group]) =>
    html(
      "tbody",
      {},
      scope && html("tr", {}, html("th", { scope: "rowgroup", colspan: COLUMNS.length }, scope)),
      group.map((row) => diffRow(card, row)),
    ),
  );
  return html("table", { class: "diff" }, html("thead", {}, html("tr", {}, headings)), groups);
}

function diffRow(card: LaneCard, row: ChangeRow): HTMLElement {
  const { kind, name, path, before, after, note } = row;
  const isLiteral = NAMED_KINDS.includes(kind);
  const cells = note
    ? html("td", { class: "note", colspan: COLUMNS.length - 1 }, prose(visible(note)))
    : [
        html("th", { scope: "row" }, isLiteral ? code(name) : name, path && [" › ", code(path)]),
        html("td", { class: before !== null && "before" }, side("del", before, after)),
        html("td", { class: after !== null && "after" }, side("ins", after, before)),
      ];
  const address = explorerAddress(card.catalog, card.lane, row);
  const ways = [compareButton(card, row), address && html("a", { href: address }, "Open")];
  return html("tr", { "data-kind": kind }, cells, html("td", { class: "ways" }, joined(ways, " ")));
}

/** Unfolds the row's whole launch, before and after, in a row below. */
function compareButton({ review }: LaneCard, { point, part, kind, note }: ChangeRow): Child {
  if (!point || part === "derived" || kind === "provenance" || (kind === "points" && !note)) return undefined;
  const pair = review.commands.find(
    ({ deploymentId, conc }) => deploymentId === point.deploymentId && conc === point.concs[0],
  );
  if (!pair) return undefined;
  const name = pointsText([{ ...point, concs: [pair.conc] }]);
  const titles: [string, string] = [note || part === "new" ? "Compared with" : "Before", name];
  let shown: HTMLElement | undefined;
  const click = (): void => {
    shown?.remove();
    shown = shown
      ? undefined
      : html("tr", {}, html("td", { class: "whole", colspan: COLUMNS.length }, commandComparison(pair, titles)));
    if (shown) button.closest("tr")?.after(shown);
    button.ariaExpanded = `${shown !== undefined}`;
  };
  const button = html("button", { type: "button", "aria-expanded": "false", click }, "Compare");
  return button;
}

function side(tag: "del" | "ins", text: string | null, other: string | null): Child {
  if (text === null) return muted("—");
  if (text === "") return html("em", {}, "present");
  const [start, difference, end] = splitAtDifference(visible(text), visible(other ?? ""));
  if (!start && !end) return code(difference);
  return html("code", {}, start, difference && html(tag, {}, difference), end);
}

/** Spells out the characters that could hide or reorder a value before a reviewer's eyes. */
function visible(text: string): string {
  return text.split("\n").map(printable).join("\n");
}
