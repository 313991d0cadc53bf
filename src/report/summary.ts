import { groupBy, unique } from "../model/collections.ts";
import { counted, few } from "../model/plain-text.ts";
import type { Diff, LaneDiff } from "../model/report.ts";
import { causeText, hasUnmeasured, pullOf } from "./lane-cause.ts";
import { gistText } from "./lane-gist.ts";

/** A line of the summary: "`subject` (`cause`): `gist`". */
interface SummaryLine {
  subject: string;
  cause: string;
  gist: string;
  lanes: string[];
}

type LaneGroup = [LaneDiff, ...LaneDiff[]];

/** Commands that readers already use come first. */
const ORDER: LaneDiff["kind"][] = ["removed", "changed", "added", "provenance-only", "derived-only"];

/** More lines than this that tell the same, but for different pull requests, become one. */
const MAX_ALIKE = 2;

/** A line for each lane. Lanes with one story share a line, as do the new lanes of one pull request. */
export function summaryOf({ pages, lanes }: Diff): SummaryLine[] {
  if (lanes.length > 1 && pages.every(({ before }) => before === null)) {
    return pages.flatMap(({ page, title, after }) => {
      const keys = lanes.filter((lane) => lane.page === page).map(({ lane }) => lane);
      const gist = `${counted(keys.length, "new lane")} on ${after?.hardware.join(", ")}`;
      return keys.length > 0 ? { subject: title, cause: "", gist, lanes: keys } : [];
    });
  }
  const ordered = lanes.toSorted((a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind));
  const alike = groupBy(ordered, (lane) => [hasUnmeasured(lane), lane.kind === "added" || gistText([lane])].join());
  return [...alike.values()].flatMap((same) => {
    const groups = [...groupBy(same, summaryCause).values()];
    return groups.length > MAX_ALIKE ? joinedLine(same, groups) : groups.map(lineOf);
  });
}

function lineOf(lanes: LaneGroup): SummaryLine {
  const [subject, cause, gist] = [titlesText(lanes), summaryCause(lanes[0]), gistText(lanes)];
  return { subject, cause, gist, lanes: lanes.map(({ lane }) => lane) };
}

/** Leaves the runs to the detail. */
function joinedLine(lanes: LaneGroup, groups: LaneGroup[]): SummaryLine {
  const names = groups.map((group) => {
    const pr = pullOf(group[0]);
    return `${titlesText(group)}${pr ? ` (PR ${pr})` : ""}`;
  });
  const gist = `${gistText(lanes)}: ${few(names, 20)}`;
  const cause = hasUnmeasured(lanes[0]) ? "not yet measured" : "";
  return { subject: counted(lanes.length, "lane"), cause, gist, lanes: lanes.map(({ lane }) => lane) };
}

/** A removal's reason is in its gist. A lane with the same commands and runs has no pull request behind its change. */
function summaryCause(lane: LaneDiff): string {
  const isQuiet = lane.kind === "derived-only" || lane.kind === "provenance-only";
  return lane.kind === "removed" || (isQuiet && !lane.sources?.some((source) => source.new)) ? "" : causeText(lane);
}

/** Such as "Heron B300 SGLang agg and disagg". */
function titlesText(lanes: LaneDiff[]): string {
  const titles = lanes.map(({ title, lane }) => title ?? `\`${lane}\``);
  const names = [...groupBy(titles, (title) => title.replace(/ \S+$/, ""))].map(([start, [first, ...others]]) =>
    [first, ...others.map((title) => title.slice(start.length).trim())].join(" and "),
  );
  return few(unique(names), 4);
}

/** All of a line but its subject. */
export function storyText({ cause, gist }: SummaryLine): string {
  return `${cause && ` (${cause})`}: ${gist}.`;
}
