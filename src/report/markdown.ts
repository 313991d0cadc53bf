import { few } from "../model/plain-text.ts";
import type { Report } from "../model/report.ts";
import { type Decision, decisionsOf, sentence } from "./decisions.ts";
import { diffMarkdown } from "./diff-markdown.ts";
import { gapsSection, newSettingsSection } from "./markdown/gaps.ts";
import { commitLink } from "./markdown/links.ts";
import { hiddenPointsSection, overlaysSection } from "./markdown/overlays.ts";
import { findingsSection, validationSection } from "./markdown/validation.ts";
import { blocks, bullets, code, escapeText, link, section } from "./markdown-text.ts";
import { headline } from "./wording.ts";

const INVENTED = "> **Invented data.** This is the packaged example: no model, pull request, run or number is real.";

/** The report as the body of a pull request. */
export function reportMarkdown(report: Report): string {
  const decisions = decisionsOf(report).map((decision) => decisionItem(decision, report));
  const parts = [
    `## ${reportTitle(report)}`,
    report.example && INVENTED,
    section("To decide", bullets(decisions) || "Nothing."),
    section("Pin", pinText(report), bullets(report.remarks.map(escapeText))),
    overlaysSection(report),
    diffMarkdown(report.diff, report.repoUrl),
    hiddenPointsSection(report),
    newSettingsSection(report),
    gapsSection(report),
    findingsSection(report),
    validationSection(report),
  ];
  return `${blocks(...parts)}\n`;
}

export function reportTitle({ diff }: Report): string {
  return `AgentX sync: ${headline(diff).replace(/^N/, "n")}`;
}

export function decisionMarkdown({ pull, text, lanes }: Decision): string {
  const subject = pull ? `${link(`PR ${pull.pr}`, pull.url)} ` : "";
  return (
    subject + (lanes.length > 0 ? `${escapeText(text)} (${few(lanes.map(code), 3)}).` : escapeText(sentence(text)))
  );
}

function decisionItem(decision: Decision, { base }: Report): string {
  return `${decision.isNew && base.pin !== null ? "**New:** " : ""}${decisionMarkdown(decision)}`;
}

function pinText({ repoUrl, pin, base, gitOnly }: Report): string {
  const upstream = `Upstream is pinned to ${commitLink(repoUrl, pin)}`;
  const moved =
    base.pin &&
    base.pin !== pin &&
    ` (was ${commitLink(repoUrl, base.pin)}; ${link("compare", `${repoUrl}/compare/${base.pin}...${pin}`)})`;
  const against =
    base.pin === null
      ? "There is no earlier output to compare with."
      : `This report compares with ${escapeText(base.label)}.`;
  return blocks(
    `${upstream}${moved || ""}. ${against}`,
    gitOnly && "This sync read git alone (`--git-only`), so no point is matched to a run, and none is verified.",
  );
}
