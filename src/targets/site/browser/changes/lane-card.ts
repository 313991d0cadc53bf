import type { LaneDiff } from "../../../../model/report.ts";
import { type Child, code, html, joined } from "../dom.ts";
import { badge, muted, pullLink, type Tone } from "../widgets.ts";
import { type Row, splitAtDifference } from "./rows.ts";

const LANE_KINDS: Record<LaneDiff["kind"], [Tone, string]> = {
  added: ["good", "Added"],
  removed: ["bad", "Removed"],
  changed: ["warn", "Changed"],
  "derived-only": ["derived", "Derived commands only"],
  "provenance-only": ["plain", "Provenance only"],
};

export function laneCard(lane: LaneDiff, rows: Row[], repoUrl: string, commandsAddress?: string): HTMLElement {
  const facts = [
    lane.overlay !== undefined && ["From ", pullLink(repoUrl, lane.overlay)],
    lane.replaces.length > 0 && ["Replaces ", joined(lane.replaces.map(code), ", ")],
    lane.replacedBy.length > 0 && ["Replaced by ", joined(lane.replacedBy.map(code), ", ")],
    commandsAddress && html("a", { href: commandsAddress }, "See the commands"),
  ];
  const headings = ["What", "Before", "After"].map((heading) => html("th", { scope: "col" }, heading));
  return html(
    "article",
    { class: "card lane" },
    html("header", {}, html("h3", {}, lane.lane), badge(...LANE_KINDS[lane.kind]), muted(joined(facts, " · "))),
    html("table", { class: "diff" }, html("thead", {}, html("tr", {}, headings)), html("tbody", {}, rows.map(diffRow))),
  );
}

function diffRow({ kind, name, path, derived, scope, before, after }: Row): HTMLElement {
  const isLiteral = kind === "flag" || kind === "variable" || kind === "file";
  const subject = [isLiteral ? code(name) : name, path && [" › ", code(path)]];
  return html(
    "tr",
    { "data-kind": kind },
    html(
      "th",
      { scope: "row" },
      subject,
      derived && [" ", badge("derived", "derived")],
      html("small", {}, scope.join(" · ")),
    ),
    html("td", { class: before !== null && "before" }, side("del", before, after)),
    html("td", { class: after !== null && "after" }, side("ins", after, before)),
  );
}

function side(tag: "del" | "ins", text: string | null, other: string | null): Child {
  if (text === null) return muted("—");
  if (text === "") return html("em", {}, "present");
  if (!other) return code(text);
  const [start, difference, end] = splitAtDifference(text, other);
  return html("code", {}, start, difference && html(tag, {}, difference), end);
}
