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

/** A line for each lane, with those of one pull request together. Its new lanes share a line, as do any with one story. */
export function summaryOf({ pages, lanes }: Diff): SummaryLine[] {
  if (lanes.length > 1 && pages.every(({ before }) => before === null)) {
    return pages.flatMap(({ page, title, after }) => {
      const keys = lanes.filter((lane) => lane.page === page).map(({ lane }) => lane);
      const gist = `${counted(keys.length, "new lane")} on ${after?.hardware.join(", ")}`;
      return keys.length > 0 ? { subject: title, cause: "", gist, lanes: keys } : [];
    });
  }
  const stories = lanes.map(storyOf).sort((a, b) => rankOf(a.lane) - rankOf(b.lane));
  const byPull = groupBy(stories, ({ lane, cause }) => /PR \d+/.exec(cause)?.[0] ?? lane.kind);
  const lines = groupBy(
    [...byPull.values()].flat(),
    ({ lane, cause, gist }) => `${cause}\n${lane.kind === "added" || gist}`,
  );
  return [...lines.values()].map((group) => {
    const [{ lane, cause, gist }] = group;
    const titles = group.map((each) => each.lane.title ?? `\`${each.lane.lane}\``);
    const points = group.flatMap((each) => each.lane.pointsAdded).flatMap(({ concs }) => concs).length;
    const added = `${group.length === 1 ? "new lane" : `${group.length} new lanes`}, with ${counted(points, "point")}`;
    return {
      subject: few(titles, 2),
      cause,
      gist: lane.kind === "added" ? added : gist,
      lanes: group.map((each) => each.lane.lane),
    };
  });
}

function storyOf(lane: LaneDiff): { lane: LaneDiff; cause: string; gist: string } {
  const gist = [gistText(lane), lane.performance && performanceClause(lane.performance)].filter(Boolean).join("; ");
  // The reason for a removal can be long, so it comes last.
  if (lane.kind === "removed") return { lane, cause: "", gist: [gist, causeText(lane)].filter(Boolean).join("; ") };
  const quiet = !gist && QUIET[lane.kind];
  return quiet ? { lane, gist: quiet, cause: "" } : { lane, gist, cause: causeText(lane) };
}

/** Commands that readers already use come first. */
function rankOf({ kind }: LaneDiff): number {
  return ["changed", "removed", "added", "provenance-only", "derived-only"].indexOf(kind);
}

/** All of a line but its subject. */
export function storyText({ cause, gist }: SummaryLine): string {
  return `${cause && ` (${cause})`}: ${gist}.`;
}
