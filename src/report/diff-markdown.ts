import type { Diff, PageDiff } from "../model/report.ts";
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
  const counts = (["lanes", "deployments", "points"] as const).map((name) => {
    const count = after?.[name] ?? 0;
    return before && before[name] !== count ? `**${count}** (was ${before[name]})` : String(count);
  });
  const mark = [!after && " (removed)", !before && !isFirst && " (new)"].filter(Boolean).join("");
  return [`${escapeText(title)}${mark}`, ...counts, hardwareCell(before?.hardware, after?.hardware ?? [])];
}

function hardwareCell(before: string[] | undefined, after: string[]): string {
  const now = after.map((label) =>
    before && !before.includes(label) ? `**${escapeText(label)}** (new)` : escapeText(label),
  );
  const gone = (before ?? [])
    .filter((label) => !after.includes(label))
    .map((label) => `~~${escapeText(label)}~~ (gone)`);
  return [...now, ...gone].join(", ");
}
