import { groupBy } from "../model/collections.ts";
import { counted, few } from "../model/plain-text.ts";
import type { Diff, LaneDiff } from "../model/report.ts";
import { causeText, gistText } from "./lane-story.ts";
import { performanceClause } from "./performance-text.ts";

/** A line of the summary: "`subject` (`cause`): `gist`". */
export interface SummaryLine {
  subject: string;
  cause: string;
  gist: string;
  lanes: string[];
}

const QUIET: Partial<Record<LaneDiff["kind"], string>> = {
  "derived-only": "only derived command sets change",
  "provenance-only": "only the provenance changes",
};

/** A line for each lane, with those of one pull request together. Lanes with the same story share a line. */
export function summaryOf({ pages, lanes }: Diff): SummaryLine[] {
  if (lanes.length > 1 && pages.every(({ before }) => before === null)) {
    return pages.flatMap(({ page, title, after }) => {
      const keys = lanes.filter((lane) => lane.page === page).map(({ lane }) => lane);
      const gist = `${counted(keys.length, "new lane")} on ${after?.hardware.join(", ")}`;
      return keys.length > 0 ? { subject: title, cause: "", gist, lanes: keys } : [];
    });
  }
  const stories = lanes.map((lane) => {
    const gist = [gistText(lane), lane.performance && performanceClause(lane.performance)].filter(Boolean).join("; ");
    return gist ? { lane, gist, cause: causeText(lane) } : { lane, gist: QUIET[lane.kind] ?? "", cause: "" };
  });
  const byPull = groupBy(stories, ({ cause }) => /PR \d+/.exec(cause)?.[0]);
  const ordered = [...byPull.values()].flat().sort((a, b) => Number(!a.cause) - Number(!b.cause));
  return [...groupBy(ordered, ({ cause, gist }) => `${cause}\n${gist}`).values()].map((group) => ({
    subject: few(
      group.map(({ lane }) => lane.title ?? `\`${lane.lane}\``),
      2,
    ),
    cause: group[0].cause,
    gist: group[0].gist,
    lanes: group.map(({ lane }) => lane.lane),
  }));
}

/** All of a line but its subject. */
export function storyText({ cause, gist }: SummaryLine): string {
  return `${cause && ` (${cause})`}: ${gist}.`;
}
