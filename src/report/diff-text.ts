import { printable } from "../model/plain-text.ts";
import type { Change, Diff, LaneDiff } from "../model/report.ts";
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
  const lines = [
    ...sections,
    `${headline(diff)}.`,
    `Submitted launches: ${tallyText(diff.commandSets.submitted)}.`,
    `Derived command sets: ${tallyText(diff.commandSets.derived)}.`,
  ];
  return lines.map((line) => `${printable(line)}\n`).join("");
}

function laneLines(lane: LaneDiff): string[] {
  const details = [
    ...(lane.replaces.length > 0 ? [`replaces ${lane.replaces.join(", ")}`] : []),
    ...(lane.replacedBy.length > 0 ? [`replaced by ${lane.replacedBy.join(", ")}`] : []),
    ...lane.pointsAdded.map((group) => `+ ${pointsText([group])}`),
    ...lane.pointsRemoved.map((group) => `- ${pointsText([group])}`),
    ...lane.changes.map((change) => `${markOf(change)} ${changeLine(change)}`),
    ...lane.derivedChanges.map((change) => `derived: ${changeLine(change)}`),
    ...(lane.kind === "provenance-only" ? lane.provenanceChanges.map(changeLine) : []),
  ];
  const heading = lane.kind === "added" || lane.kind === "removed" ? `${lane.lane} (${lane.kind})` : lane.lane;
  return [heading, ...details.map((line) => `  ${line}`)];
}

function markOf({ before, after }: Change): string {
  if (before === null) return "+";
  return after === null ? "-" : "~";
}
