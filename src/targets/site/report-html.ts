import type { Output } from "../../model/page.ts";
import type { Report } from "../../model/report.ts";
import { decisionsOf } from "../../report/decisions.ts";
import { htmlDocument } from "./document.ts";
import type { ReportWithDecisions } from "./payload.ts";

/** The diff view alone. It is committed with every sync, so it carries no command set. */
export function reportHtml(report: Report, { repoUrl, pin }: Output): string {
  return htmlDocument("AgentX sync report", { repoUrl, pin, review: reviewOf(report), example: report.example });
}

export function reviewOf(report: Report): ReportWithDecisions {
  return { ...report, decisions: decisionsOf(report) };
}
