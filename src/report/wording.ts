import { isCommitId } from "../model/commit-id.ts";
import { pointCount } from "../model/lanes.ts";
import { counted } from "../model/plain-text.ts";
import type { Change, Diff, LaneDiff, PointGroup, Tally } from "../model/report.ts";

/** What a reader would run is cut much later than a note or a path. */
const MAX_SETTING = 1000;
const MAX_REMARK = 160;
/** How much of the text that two long values share is kept before their first difference. */
const CONTEXT = 30;
const SHORT_COMMIT = 8;
const FEW_POINTS = 6;

/** The kinds of change whose names are upstream's own, and so are set as code. */
export const NAMED_KINDS: string[] = ["flag", "variable", "file"];

const KIND_WORDS: Record<LaneDiff["kind"], string> = {
  changed: "changed",
  added: "added",
  removed: "removed",
  "derived-only": "changed in derived command sets only",
  "provenance-only": "changed in provenance only",
};

/** Such as "2 lanes changed, 1 added". */
export function headline({ lanes }: Diff): string {
  const counts = Object.entries(KIND_WORDS)
    .map(([kind, words]) => ({ words, count: lanes.filter((lane) => lane.kind === kind).length }))
    .filter(({ count }) => count > 0);
  const parts = counts.map(({ words, count }, index) => `${index === 0 ? counted(count, "lane") : count} ${words}`);
  return parts.join(", ") || "No lane differs";
}

export function tallyText({ identical, changed, added, removed }: Tally): string {
  return `${identical} identical, ${changed} changed, ${added} added, ${removed} removed`;
}

export function pointsText(groups: readonly PointGroup[]): string {
  return groups.map(({ deployment, concs }) => `${deployment} at ${concs.join(", ")}`).join("; ");
}

/** The points that a change applies to. A deployment that it covers whole needs no concurrencies. */
export function scopeText({ scope, points }: Change): string {
  if (scope === "all") return "all points";
  if (scope === "kept") {
    return pointCount(points) > FEW_POINTS ? "all compared points" : pointsText(points);
  }
  return points
    .map((group) => (group.whole && group.concs.length > 1 ? group.deployment : pointsText([group])))
    .join("; ");
}

/** The processes and variants that a change applies to. A lone aggregated worker is not named. */
export function placeText({ processes, variants }: Change): string {
  const titles = processes.join() === "agg worker" ? [] : processes.map((title) => title.replace(/ worker$/, ""));
  return [variants.join(", "), titles.join(", ")].filter(Boolean).join(": ");
}

/** A change's two values for display. Long ones keep the part where they start to differ. */
export function shownValues(change: Change): [before: string | null, after: string | null] {
  const [before = null, after = null] = [change.before, change.after].map((value) =>
    value?.startsWith("{") ? value.replace(/\n\s*/g, " ") : value,
  );
  const limit = change.kind === "provenance" || change.kind === "variant" ? MAX_REMARK : MAX_SETTING;
  let common = 0;
  while (before && after && common < before.length && before[common] === after[common]) common++;
  const isLong = Math.max(before?.length ?? 0, after?.length ?? 0) > MAX_REMARK;
  const start = isLong && common > MAX_REMARK / 2 ? common - CONTEXT : 0;
  const shorten = (value: string | null): string | null => {
    if (value === null) return null;
    if (change.kind === "provenance" && isCommitId(value) && common < SHORT_COMMIT) return value.slice(0, SHORT_COMMIT);
    return `${start > 0 ? "…" : ""}${value.slice(start, start + limit)}${value.length > start + limit ? "…" : ""}`;
  };
  return [shorten(before), shorten(after)];
}

/** Such as `--max-running-requests: 8 → 16 (decode; all points)`. */
export function changeLine(change: Change): string {
  const [before, after] = shownValues(change);
  const subject = [change.name, change.path].filter(Boolean).join(" ");
  const where = [placeText(change), scopeText(change)].filter(Boolean).join("; ");
  if (before !== null && after !== null) return `${subject}: ${before || "(set)"} → ${after || "(set)"} (${where})`;
  if (after === null) return `${subject}: removed${before ? `, was ${before}` : ""} (${where})`;
  return `${subject}: added${after ? ` as ${after}` : ""} (${where})`;
}

export function sentence(text: string): string {
  return /[.!?]$/.test(text) ? text : `${text}.`;
}

/** Only a first word of plain letters gets a capital, so that a file's name keeps its spelling. */
export function capitalized(text: string): string {
  return text.replace(/^[a-z]+[ :]/, (word) => `${word.charAt(0).toUpperCase()}${word.slice(1)}`);
}

/** Where our sentences name one of upstream's pull requests or runs. Each form of the report links them. */
export const REFERENCE = /(?<=^|[ (])(?:(?:PR|[Oo]verlay) (?<pr>\d+)|[Rr]un (?<run>\d{4,}))\b/g;
