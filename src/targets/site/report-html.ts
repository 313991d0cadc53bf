import { lanesByKey } from "../../model/lanes.ts";
import type { Lane, Output } from "../../model/page.ts";
import type { LaneDiff, Report } from "../../model/report.ts";
import { comparableText } from "../../report/command-text.ts";
import { decisionsOf } from "../../report/decisions.ts";
import { htmlDocument } from "./document.ts";
import type { CommandPair, Review } from "./payload.ts";

/** The diff view alone. It is committed with every sync, so it carries only the commands that its rows lead to. */
export function reportHtml(report: Report, output: Output): string {
  const { repoUrl, pin } = output;
  return htmlDocument("AgentX sync report", {
    repoUrl,
    pin,
    review: reviewOf(report, output),
    example: report.example,
  });
}

export function reviewOf(report: Report, output: Output): Review {
  const lanes = lanesByKey(output);
  return {
    ...report,
    diff: { ...report.diff, lanes: report.diff.lanes.map(({ oldCommands: _, ...lane }) => lane) },
    decisions: decisionsOf(report),
    commands: report.diff.lanes.flatMap((each) => commandPairs(each, lanes.get(each.lane))),
  };
}

function commandPairs({ oldCommands = [], newPoints = [] }: LaneDiff, lane: Lane | undefined): CommandPair[] {
  function textAt(deploymentId: string | undefined, conc: number | undefined): string | undefined {
    const point = lane?.points.find((each) => each.deploymentId === deploymentId && each.concs.includes(conc ?? 0));
    return point && comparableText(point);
  }
  const ofSiblings = newPoints
    .filter(({ relation }) => relation === "sibling")
    .map(({ point: { deploymentId = "", concs }, like }) => ({
      deploymentId,
      conc: concs[0] ?? 0,
      text: textAt(like.deploymentId, like.concs[0]),
    }));
  return [...oldCommands, ...ofSiblings].flatMap(({ deploymentId, conc, text }) => {
    const [before, after] = [text, textAt(deploymentId, conc)].map((each) => each?.split("\n"));
    return before && after ? { deploymentId, conc, before, after } : [];
  });
}
