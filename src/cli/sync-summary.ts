import { join, relative } from "node:path";
import { groupBy } from "../model/collections.ts";
import type { OverlayOutcome } from "../model/outcome.ts";
import { counted, few, printable } from "../model/plain-text.ts";
import type { Report } from "../model/report.ts";
import type { SyncResult } from "../model/sync.ts";
import type { Workspace } from "../model/workspace.ts";
import { decisionsOf } from "../report/decisions.ts";
import { reportMarkdown } from "../report/markdown.ts";

const LANES_NAMED = 3;

/** What `sync` prints: a few lines, or in a dry run the report that it would have written. */
export function syncSummary(
  { report, written }: SyncResult,
  workspace: Workspace,
  { dryRun }: { dryRun?: boolean },
): string {
  if (dryRun) return reportMarkdown(report);
  const reportPath = relative(process.cwd(), join(workspace.outputDir, "report.md"));
  const lines =
    written.length === 0
      ? ["Nothing changed.", ...attentionLines(report), `Last report: ${reportPath}`]
      : [
          ...resultLines(report),
          ...attentionLines(report),
          ...decisionLines(report),
          `Wrote ${counted(written.length, "file")}. Report: ${reportPath}`,
        ];
  return `${lines.map(printable).join("\n")}\n`;
}

function resultLines({ pin, base, diff, overlays }: Report): string[] {
  const pages = diff.pages.flatMap(({ after }) => after ?? []);
  const total = (field: "lanes" | "points"): number => pages.reduce((sum, page) => sum + page[field], 0);
  const { identical, changed, added, removed } = diff.commandSets.submitted;
  const against = base.pin ? `against ${base.label}` : "in this first sync";
  return [
    `Pinned ${pin.slice(0, 12)}: ${counted(total("lanes"), "lane")} with ${counted(total("points"), "point")} on ${counted(pages.length, "page")}.`,
    `Submitted command sets ${against}: ${added} added, ${changed} changed, ${removed} removed, ${identical} identical.`,
    ...overlays.filter(({ refusal, discovered }) => !refusal && !discovered).map(overlayLine),
    ...discoveryLines(overlays.filter(({ discovered }) => discovered)),
  ];
}

/** They are dozens, so they are only counted. */
function discoveryLines(overlays: OverlayOutcome[]): string[] {
  const fates = groupBy(overlays, ({ ended, applied }) => {
    if (ended) return "ended";
    return applied ? "applied" : "not applied";
  });
  const counts = Array.from(fates, ([fate, group]) => `${group.length} ${fate}`);
  return counts.length > 0 ? [`Discovered pull requests: ${counts.join(", ")}.`] : [];
}

function decisionLines(report: Report): string[] {
  const fresh = decisionsOf(report).filter(({ isNew }) => isNew);
  return fresh.length > 0 ? [`The report has ${counted(fresh.length, "new decision")} under "To decide".`] : [];
}

function overlayLine({ pr, state, ended, added, changed, retired, alreadyOnMain }: OverlayOutcome): string {
  if (ended) return `Overlay ${pr} has ended: ${state}.`;
  const counts = Object.entries({ added, changed, retired, "already on main": alreadyOnMain })
    .filter(([, lanes]) => lanes.length > 0)
    .map(([what, lanes]) => `${counted(lanes.length, "lane")} ${what}`);
  return `Overlay ${pr}: ${counts.join(", ") || "it changes no AgentX lane"}.`;
}

function refusalLine({ pr, stale, refusal }: OverlayOutcome): string {
  if (stale.length === 0) return `Overlay ${pr} is not applied: ${refusal}.`;
  return `PR ${pr} is stale: main has since changed ${few(stale, LANES_NAMED)}. Ask its author to merge main.`;
}

function attentionLines({ overlays, held, findings, newSettings, skipped }: Report): string[] {
  const toRead = [
    held.length > 0 && `${counted(held.length, "lane")} held`,
    findings.length > 0 && counted(findings.length, "finding"),
    newSettings.length > 0 && counted(newSettings.length, "new setting"),
    skipped.length > 0 && `${counted(skipped.length, "lane")} not mirrored`,
  ].filter(Boolean);
  return [
    ...overlays.filter(({ refusal, discovered }) => refusal && !discovered).map(refusalLine),
    ...(toRead.length > 0 ? [`To read: ${toRead.join(", ")}.`] : []),
  ];
}
