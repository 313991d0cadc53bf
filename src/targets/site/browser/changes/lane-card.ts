import { groupBy } from "../../../../model/collections.ts";
import { counted, printable } from "../../../../model/plain-text.ts";
import type { LaneDiff } from "../../../../model/report.ts";
import { type Child, code, html, joined } from "../dom.ts";
import { badge, codes, muted, pullLink, type Tone } from "../widgets.ts";
import { type ChangeRow, splitAtDifference } from "./rows.ts";

const LANE_KINDS: Record<LaneDiff["kind"], [Tone, string]> = {
  added: ["good", "Added"],
  removed: ["bad", "Removed"],
  changed: ["warn", "Changed"],
  "derived-only": ["derived", "Derived commands only"],
  "provenance-only": ["plain", "Provenance only"],
};

const FOLDED: [ChangeRow["part"], string][] = [
  ["derived", "to derived command sets"],
  ["provenance", "of provenance"],
];

interface LaneCardOptions {
  repoUrl: string;
  commandsAddress?: string;
  /** Also open the derived and provenance changes, which are folded otherwise. */
  unfolded: boolean;
}

export function laneCard(
  lane: LaneDiff,
  rows: ChangeRow[],
  { repoUrl, commandsAddress, unfolded }: LaneCardOptions,
): HTMLElement {
  const facts = [
    lane.overlay !== undefined && ["From ", pullLink(repoUrl, lane.overlay)],
    lane.replaces.length > 0 && ["Replaces ", codes(lane.replaces)],
    lane.replacedBy.length > 0 && ["Replaced by ", codes(lane.replacedBy)],
    commandsAddress && html("a", { href: commandsAddress }, "See the commands"),
  ];
  const parts = groupBy(rows, ({ part }) => part);
  const folds = FOLDED.map(([part, words]) => {
    const folded = parts.get(part);
    const summary = folded && html("summary", {}, `${counted(folded.length, "change")} ${words}`);
    return summary && html("details", { open: unfolded }, summary, diffTable(folded));
  });
  return html(
    "article",
    { class: "card lane" },
    html("header", {}, html("h3", {}, lane.lane), badge(...LANE_KINDS[lane.kind]), muted(joined(facts, " · "))),
    diffTable(parts.get("submitted")),
    folds,
  );
}

/** Changes that apply to the same points stand under one heading. */
function diffTable(rows: ChangeRow[] | undefined): Child {
  if (!rows) return undefined;
  const headings = ["What", "Before", "After"].map((heading) => html("th", { scope: "col" }, heading));
  const groups = [...groupBy(rows, ({ scope }) => scope)].map(([scope, group]) =>
    html(
      "tbody",
      {},
      scope && html("tr", {}, html("th", { scope: "rowgroup", colspan: 3 }, scope)),
      group.map(diffRow),
    ),
  );
  return html("table", { class: "diff" }, html("thead", {}, html("tr", {}, headings)), groups);
}

function diffRow({ kind, name, path, before, after }: ChangeRow): HTMLElement {
  const isLiteral = kind === "flag" || kind === "variable" || kind === "file";
  return html(
    "tr",
    { "data-kind": kind },
    html("th", { scope: "row" }, isLiteral ? code(name) : name, path && [" › ", code(path)]),
    html("td", { class: before !== null && "before" }, side("del", before, after)),
    html("td", { class: after !== null && "after" }, side("ins", after, before)),
  );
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
