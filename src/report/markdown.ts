import { uncheckedCount } from "../model/check-counts.ts";
import { groupBy } from "../model/collections.ts";
import { concsOf } from "../model/lanes.ts";
import { commentUrl } from "../model/links.ts";
import type { CheckResult, OverlayOutcome, Skipped } from "../model/outcome.ts";
import { counted, few } from "../model/plain-text.ts";
import type { Report, ReportedFinding } from "../model/report.ts";
import { type Decision, decisionsOf } from "./decisions.ts";
import { laneSections, pagesSection, performanceSection, provenanceSection, summarySection } from "./diff-markdown.ts";
import {
  blocks,
  bullets,
  code,
  commitLink,
  escapeText,
  folded,
  foldedIfLong,
  link,
  linkedText,
  pullLink,
  runLink,
  section,
  table,
} from "./markdown-text.ts";
import { hiddenPointsOf, overlayLanes, overlayState, splitOverlays } from "./overlay-text.ts";
import { groupByCause } from "./skip-causes.ts";
import { headline, sentence } from "./wording.ts";

const INVENTED = "> **Invented data.** This is the packaged example: no model, pull request, run or number is real.";

/** Each part of the report, in order, and empty where it has nothing to say. Another body can pick from them. */
export function reportSections(report: Report) {
  const { diff, repoUrl } = report;
  return {
    invented: report.example ? INVENTED : "",
    summary: summarySection(diff, repoUrl),
    decisions: decisionsSection(report),
    overlays: overlaysSection(report),
    pin: section("Pin", pinText(report), bullets(report.remarks.map(escapeText))),
    performance: performanceSection(diff),
    lanes: laneSections(diff, repoUrl),
    pages: pagesSection(diff),
    hiddenPoints: hiddenPointsSection(report),
    newSettings: newSettingsSection(report),
    notMirrored: gapsSection(report),
    findings: findingsSection(report),
    validation: validationSection(report),
    stale: staleSection(report),
    provenance: provenanceSection(diff, repoUrl),
  } satisfies Record<string, string>;
}

/** The report as the body of a pull request. */
export function reportMarkdown(report: Report): string {
  return `${blocks(`## ${reportTitle(report)}`, ...Object.values(reportSections(report)))}\n`;
}

export function reportTitle({ diff }: Report): string {
  return `AgentX sync: ${headline(diff).toLowerCase()}`;
}

export function decisionMarkdown({ text, lanes }: Decision, repoUrl: string): string {
  return linkedText(text, repoUrl) + (lanes.length > 0 ? ` (${few(lanes.map(code), 3)})` : "");
}

function decisionsSection(report: Report): string {
  const decisions = decisionsOf(report);
  const [fresh = [], open = []] = [true, false].map((isNew) =>
    decisions.filter((each) => each.isNew === isNew).map((each) => decisionMarkdown(each, report.repoUrl)),
  );
  return section(
    "To decide",
    bullets(fresh) || (open.length > 0 ? "Nothing new." : "Nothing."),
    folded(`${counted(open.length, "earlier decision")} still open`, bullets(open)),
  );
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

function overlaysSection(report: Report): string {
  const { repoUrl, overlays } = report;
  const tableOf = (rows: OverlayOutcome[]): string =>
    table(
      ["Pull request", "State", "Page", "Lanes", "Pinned to"],
      rows.map((overlay) => overlayRow(report, overlay)),
    );
  const { shown, folds } = splitOverlays(report);
  const notes = overlays.flatMap(({ pr, remarks }) =>
    remarks.map((remark) => `${pullLink(repoUrl, pr)}: ${escapeText(remark)}`),
  );
  return section(
    "Overlays",
    tableOf(shown),
    ...folds.map(([title, group]) => folded(title, tableOf(group))),
    foldedIfLong(notes.length, counted(notes.length, "remark"), bullets(notes)),
  );
}

function overlayRow(report: Report, overlay: OverlayOutcome): string[] {
  const { repoUrl, diff } = report;
  const lanes = overlayLanes(overlay, report).map(([verb, keys]) => `${verb} ${few(keys.map(code), 5)}`);
  const pages = overlay.pages.map((id) => diff.pages.find(({ page }) => page === id)?.title ?? id);
  return [
    titleOf(repoUrl, overlay),
    linkedText(overlayState(overlay), repoUrl),
    escapeText(pages.join(", ")),
    lanes.join("<br>"),
    overlay.ended || !overlay.head ? "" : pinnedTo(repoUrl, overlay),
  ];
}

function titleOf(repoUrl: string, { pr, title }: OverlayOutcome): string {
  return title ? `${pullLink(repoUrl, pr)} ${escapeText(title)}` : pullLink(repoUrl, pr);
}

function pinnedTo(repoUrl: string, { pr, head, use, pinned }: OverlayOutcome): string {
  if (!use) return `${pinned ? "commit" : "head"} ${commitLink(repoUrl, head)}`;
  const run = `${link(code("/use"), commentUrl(repoUrl, pr, use.comment))} ${runLink(repoUrl, use.run, use.attempt)}`;
  return `${run} at ${commitLink(repoUrl, use.commit)}${use.headMoved ? `; the head has moved on to ${commitLink(repoUrl, head)}` : ""}`;
}

/** For the overlays that someone named. report.json and report.html have it for discovered ones too. */
function staleSection({ repoUrl, overlays }: Report): string {
  const undone = overlays
    .filter(({ discovered }) => !discovered)
    .flatMap(({ pr, wouldUndo }) =>
      wouldUndo.map(({ lane, changes }) =>
        blocks(
          `${pullLink(repoUrl, pr)} would undo what main has since done to ${code(lane)}:`,
          foldedIfLong(changes.length, counted(changes.length, "change"), bullets(changes.map(escapeText))),
        ),
      ),
    );
  return section("What stale overlays would undo", ...undone);
}

function hiddenPointsSection({ repoUrl, overlays }: Report): string {
  const rows = hiddenPointsOf(overlays).map(({ lane, concs, run, pr, overlay }) => [
    code(lane),
    concs.join(", "),
    [run && runLink(repoUrl, run), pr && pullLink(repoUrl, pr)].filter(Boolean).join(", "),
    pullLink(repoUrl, overlay),
  ]);
  const body = table(["Lane", "Concurrencies", "Verified by", "Hidden by"], rows);
  return section("Verified points that an overlay hides", foldedIfLong(rows.length, counted(rows.length, "run"), body));
}

const MAX_VALUE = 60;

const SKIP_TITLES: Record<Skipped["kind"], string> = {
  unavailable: "Not mirrored, because a service or a commit failed",
  unrenderable: "Not mirrored, because they cannot be read",
  unmeasured: "Not mirrored, because they are unmeasured",
};

function newSettingsSection({ newSettings }: Report): string {
  const rows = newSettings.map(({ name, values, lanes }) => [
    code(name),
    few(
      values.filter(Boolean).map((value) => code(value.length > MAX_VALUE ? `${value.slice(0, MAX_VALUE)}…` : value)),
      2,
    ),
    few(lanes.map(code), 1),
  ]);
  if (rows.length === 0) return "";
  return section(
    "New settings",
    "No rule knows these, so they are kept. They stay listed until a rule in `pipeline/settings.yaml` covers them.",
    foldedIfLong(rows.length, counted(rows.length, "setting"), table(["Setting", "Values", "Lanes"], rows)),
  );
}

/** What the pages lack, or no longer follow. */
function gapsSection({ held, skipped, frozen, unmeasuredPoints, diff }: Report): string {
  const skips = Object.entries(SKIP_TITLES).map(([kind, title]) =>
    byCause(
      title,
      skipped.filter((each) => each.kind === kind),
    ),
  );
  const points = [...groupBy(unmeasuredPoints, ({ lane }) => lane)].map(
    ([lane, rows]) => `${code(lane)} at ${concsOf(rows).join(", ")}`,
  );
  const pages = frozen.map(({ page, reason }) =>
    escapeText(`${diff.pages.find((each) => each.page === page)?.title ?? page}: ${reason}`),
  );
  return section(
    "Not mirrored, held or frozen",
    byCause("Held at their last good data", held),
    ...skips,
    list("Points without a measurement, left out", points, "lane"),
    list("Frozen pages", pages, "page"),
  );
}

function byCause(title: string, entries: { lane: string; reason: string }[]): string {
  const items = groupByCause(entries).map(
    ({ text, lanes }) => `**${counted(lanes.length, "lane")}** (${lanes.map(code).join(", ")}): ${escapeText(text)}`,
  );
  return list(title, items, "cause");
}

function list(title: string, items: string[], noun: string): string {
  if (items.length === 0) return "";
  return blocks(`**${title}**`, foldedIfLong(items.length, counted(items.length, noun), bullets(items)));
}

function findingsSection({ findings, base }: Report): string {
  const groups = [...groupBy(findings, (finding) => finding.code)].map(([name, group]) => {
    const hasOneFix = group.every(({ fix }) => fix === group[0].fix);
    const items = [...groupBy(group, ({ message, fix }) => `${message}\n${fix}`).values()].map((same) =>
      findingItem(same, { marksNew: base.pin !== null, withFix: !hasOneFix }),
    );
    const heading =
      hasOneFix && group[0].fix ? `**${code(name)}**. Fix: ${escapeText(sentence(group[0].fix))}` : `**${code(name)}**`;
    return blocks(heading, foldedIfLong(items.length, counted(items.length, "finding"), bullets(items)));
  });
  return section("Findings", ...groups);
}

/** One finding, with all the lanes that have it. */
function findingItem(
  same: [ReportedFinding, ...ReportedFinding[]],
  { marksNew, withFix }: { marksNew: boolean; withFix: boolean },
): string {
  const [finding] = same;
  const lanes = same.flatMap(({ lane }) => (lane ? code(lane) : []));
  return [
    marksNew && same.some((each) => each.new) && "**New:**",
    lanes.length > 0 && `${lanes.join(", ")}:`,
    escapeText(sentence(finding.message)),
    withFix && finding.fix && `Fix: ${escapeText(sentence(finding.fix))}`,
  ]
    .filter(Boolean)
    .join(" ");
}

function validationSection({ checks }: Report): string {
  const ran = checks.filter(({ notRun }) => notRun === undefined);
  const rows = ran.map(({ name, description, passed, failed, unchecked }) => [
    escapeText(name),
    String(passed),
    failed > 0 ? `**${failed}**` : "0",
    String(uncheckedCount(unchecked)),
    escapeText(description),
  ]);
  const notRun = checks.flatMap(({ name, notRun }) => (notRun === undefined ? [] : escapeText(`${name}: ${notRun}`)));
  const remarks = checks.flatMap(({ name, remarks = [] }) => remarks.map((remark) => escapeText(`${name}: ${remark}`)));
  return section(
    "Validation",
    checks.length === 0 && "No check was run.",
    table(["Check", "Passed", "Failed", "Could not check", "What it proves"], rows),
    notRun.length > 0 && blocks("**Not run**", bullets(notRun)),
    folded("What could not be checked", bullets(ran.flatMap(uncheckedItems))),
    folded(counted(remarks.length, "remark"), bullets(remarks)),
  );
}

function uncheckedItems({ name, unchecked }: CheckResult): string[] {
  return [...groupBy(unchecked, ({ reason }) => reason)].map(([reason, group]) => {
    const subjects = group.map(({ subject }) => code(subject));
    return `${escapeText(`${name}: ${reason}`)} (${few(subjects, 5)})`;
  });
}
