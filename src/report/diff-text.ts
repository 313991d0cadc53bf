import { printable } from "../model/plain-text.ts";
import type { Change, Diff, LaneDiff } from "../model/report.ts";
import { shownChanges } from "./compress.ts";
import { causeText } from "./lane-cause.ts";
import { PERFORMANCE_HEADINGS, PERFORMANCE_METHOD, performanceCells } from "./performance-text.ts";
import { pointNotes } from "./point-moves.ts";
import { storyText, summaryOf } from "./summary.ts";
import { changeLine, headline, pointsText, tallyText } from "./wording.ts";

const SECTIONS: [title: string, kinds: LaneDiff["kind"][]][] = [
  ["Submitted launches", ["changed", "added", "removed"]],
  ["Derived command sets only", ["derived-only"]],
  ["Provenance only", ["provenance-only"]],
];

/** The diff for a terminal. */
export function diffText(diff: Diff): string {
  const sections = SECTIONS.flatMap(([title, kinds]) => {
    const lanes = diff.lanes.filter(({ kind }) => kinds.includes(kind));
    return lanes.length > 0 ? [title, "", ...lanes.flatMap((lane) => [...laneLines(lane), ""])] : [];
  });
  const summary = summaryOf(diff).map((line) => `${line.subject}${storyText(line)}`);
  const lines = [
    ...(summary.length > 0 ? [...summary, ""] : []),
    ...sections,
    ...(diff.lanes.some(({ performance }) => performance) ? [PERFORMANCE_METHOD, ""] : []),
    `${headline(diff)}.`,
    `Submitted launches: ${tallyText(diff.commandSets.submitted)}.`,
    `Derived command sets: ${tallyText(diff.commandSets.derived)}.`,
  ];
  return lines.map((line) => `${printable(line)}\n`).join("");
}

function laneLines(lane: LaneDiff): string[] {
  const { status, submitted, derived, provenance } = shownChanges(lane);
  const isWhole = lane.kind === "added" || lane.kind === "removed";
  const figures = lane.performance ? performanceCells(lane.performance) : [];
  const marked = (change: Change): string => `${markOf(change)} ${changeLine(change)}`;
  const details = [
    causeText(lane),
    ...(lane.replaces.length > 0 ? [`replaces ${lane.replaces.join(", ")}`] : []),
    ...(lane.replacedBy.length > 0 ? [`replaced by ${lane.replacedBy.join(", ")}`] : []),
    ...(isWhole ? lane.pointsAdded.map((group) => `+ ${pointsText([group])}`) : []),
    ...(isWhole ? lane.pointsRemoved.map((group) => `- ${pointsText([group])}`) : []),
    ...pointNotes(lane).flatMap(({ text, changes }) => [text, ...changes.map((each) => `  ${marked(each)}`)]),
    ...[...status, ...submitted].map(marked),
    ...figures.map((lines, index) => `${PERFORMANCE_HEADINGS[index]}: ${lines.join("; ")}`),
    ...derived.map((change) => `derived: ${changeLine(change)}`),
    ...provenance.map((change) => `provenance: ${changeLine(change)}`),
  ];
  const heading = isWhole ? `${lane.lane} (${lane.kind})` : lane.lane;
  return [heading, ...details.filter(Boolean).map((line) => `  ${line}`)];
}

function markOf({ before, after }: Change): string {
  if (before === null) return "+";
  return after === null ? "-" : "~";
}
