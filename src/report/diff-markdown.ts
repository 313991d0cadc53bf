import type { Diff, PageCounts, PageDiff } from "../model/report.ts";
import { addedLanes, changedLanes, quietLanes, removedLanes, replacedLanes } from "./markdown/lanes.ts";
import { blocks, escapeText, section, table } from "./markdown-text.ts";

/** The diff as sections of a pull request's body. */
export function diffMarkdown({ pages, commandSets, lanes }: Diff, repoUrl: string): string {
  const tallies = Object.entries({ Submitted: commandSets.submitted, "Derived, not run": commandSets.derived }).map(
    ([title, { identical, changed, added, removed }]) => [title, ...[identical, changed, added, removed].map(String)],
  );
  const isFirst = pages.every(({ before }) => before === null);
  return blocks(
    section(
      "Pages",
      table(
        ["Page", "Lanes", "Deployments", "Points", "Hardware"],
        pages.map((page) => pageRow(page, isFirst)),
      ),
      table(["Command sets", "Identical", "Changed", "Added", "Removed"], tallies),
    ),
    ...[changedLanes, replacedLanes, addedLanes, removedLanes, quietLanes].map((part) => part(lanes, repoUrl)),
  );
}

function pageRow({ title, before, after }: PageDiff, isFirst: boolean): string[] {
  const cellsOf = (counts: PageCounts | null): string[] =>
    counts
      ? [...[counts.lanes, counts.deployments, counts.points].map(String), escapeText(counts.hardware.join(", "))]
      : ["0", "0", "0", "none"];
  const old = cellsOf(before);
  const cells = cellsOf(after).map((cell, column) =>
    before && old[column] !== cell ? `**${cell}** (was ${old[column]})` : cell,
  );
  if (!after) return [`${escapeText(title)} (removed)`, ...cells];
  return [`${escapeText(title)}${before || isFirst ? "" : " (new)"}`, ...cells];
}
