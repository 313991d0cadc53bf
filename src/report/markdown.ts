import { uncheckedCount } from "../model/check-counts.ts";
import { ascending, groupBy, unique } from "../model/collections.ts";
import { commentUrl } from "../model/links.ts";
import type { CheckResult, OverlayOutcome, Skipped } from "../model/outcome.ts";
import { counted, few } from "../model/plain-text.ts";
import type { Report, ReportedFinding } from "../model/report.ts";
import { refusedOverlays } from "./concerns.ts";
import { type Decision, decisionsOf, sentence } from "./decisions.ts";
import { diffMarkdown } from "./diff-markdown.ts";
import {
  blocks,
  bullets,
  code,
  commitLink,
  escapeText,
  folded,
  foldedIfLong,
  lanesByReason,
  link,
  pullLink,
  runLink,
  section,
  table,
} from "./markdown-text.ts";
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

const ENDINGS: Record<OverlayOutcome["state"], string> = {
  merged: "is merged, and its lanes now come from main.",
  closed: "was closed without a merge, so it is no longer overlaid.",
  dropped: "was dropped, so it is no longer overlaid.",
  open: "is no longer overlaid.",
  unknown: "is no longer overlaid.",
};

function overlaysSection(report: Report): string {
  const { repoUrl, overlays } = report;
  const refused = refusedOverlays(report);
  const rows = overlays
    .filter((overlay) => !overlay.ended && !refused.includes(overlay))
    .map((overlay) => overlayRow(report, overlay));
  const notes = overlays.flatMap(({ pr, ended, state, remarks }) => [
    ...(ended ? [`${pullLink(repoUrl, pr)} ${ENDINGS[state]}`] : []),
    ...remarks.map((remark) => `${pullLink(repoUrl, pr)}: ${escapeText(remark)}`),
  ]);
  return section(
    "Overlays",
    table(["Pull request", "Page", "Lanes", "Pinned to"], rows),
    bullets(notes),
    ...refused.map((overlay) => refusalBlock(repoUrl, overlay)),
  );
}

function overlayRow({ repoUrl, diff }: Report, overlay: OverlayOutcome): string[] {
  const { added, changed, retired, alreadyOnMain } = overlay;
  const lanes = Object.entries({ adds: added, changes: changed, retires: retired, "already on main:": alreadyOnMain })
    .filter(([, keys]) => keys.length > 0)
    .map(([verb, keys]) => `${verb} ${few(keys.map(code), 5)}`);
  const pages = overlay.pages.map((id) => diff.pages.find(({ page }) => page === id)?.title ?? id);
  return [
    titleOf(repoUrl, overlay),
    escapeText(pages.join(", ")),
    lanes.join("<br>") || "none",
    pinnedTo(repoUrl, overlay),
  ];
}

function titleOf(repoUrl: string, { pr, title }: OverlayOutcome): string {
  return title ? `${pullLink(repoUrl, pr)} ${escapeText(title)}` : pullLink(repoUrl, pr);
}

function pinnedTo(repoUrl: string, { pr, head, use }: OverlayOutcome): string {
  if (!use) return `head ${commitLink(repoUrl, head)}`;
  const run = `${link(code("/use"), commentUrl(repoUrl, pr, use.comment))} ${runLink(repoUrl, use.run, use.attempt)}`;
  return `${run} at ${commitLink(repoUrl, use.commit)}${use.headMoved ? `; the head has moved on to ${commitLink(repoUrl, head)}` : ""}`;
}

function refusalBlock(repoUrl: string, overlay: OverlayOutcome): string {
  const undone = overlay.wouldUndo.map(({ lane, changes }) =>
    blocks(
      `It would undo what main has since done to ${code(lane)}:`,
      foldedIfLong(changes.length, counted(changes.length, "change"), bullets(changes.map(escapeText))),
    ),
  );
  const heading = `#### ${overlay.unread ? "Not read" : "Refused"}: ${titleOf(repoUrl, overlay)}`;
  return blocks(heading, ...(undone.length > 0 ? undone : [escapeText(sentence(overlay.refusal ?? ""))]));
}

function hiddenPointsSection({ repoUrl, overlays }: Report): string {
  const rows = overlays.flatMap((overlay) =>
    overlay.hides.map(({ lane, concs, run, pr }) => [
      code(lane),
      concs.join(", "),
      [run && runLink(repoUrl, run), pr && pullLink(repoUrl, pr)].filter(Boolean).join(", "),
      pullLink(repoUrl, overlay.pr),
    ]),
  );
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
    byReason(
      title,
      skipped.filter((each) => each.kind === kind),
    ),
  );
  const points = [...groupBy(unmeasuredPoints, ({ lane }) => lane)].map(
    ([lane, rows]) => `${code(lane)} at ${ascending(unique(rows.flatMap(({ concs }) => concs))).join(", ")}`,
  );
  const pages = frozen.map(({ page, reason }) =>
    escapeText(`${diff.pages.find((each) => each.page === page)?.title ?? page}: ${reason}`),
  );
  return section(
    "Not mirrored, held or frozen",
    byReason("Held at their last good data", held),
    ...skips,
    list("Points without a measurement, left out", points, points.length, "lane"),
    list("Frozen pages", pages, pages.length, "page"),
  );
}

function byReason(title: string, entries: { lane: string; reason: string }[]): string {
  return list(title, lanesByReason(entries), entries.length, "lane");
}

function list(title: string, items: string[], count: number, noun: string): string {
  return items.length === 0 ? "" : blocks(`**${title}**`, foldedIfLong(count, counted(count, noun), bullets(items)));
}

function findingsSection({ findings, base }: Report): string {
  const groups = [...groupBy(findings, (finding) => finding.code)].map(([name, group]) => {
    const hasOneFix = group.every(({ fix }) => fix === group[0].fix);
    const items = group.map((finding) => findingItem(finding, { marksNew: base.pin !== null, withFix: !hasOneFix }));
    const heading =
      hasOneFix && group[0].fix ? `**${code(name)}**. Fix: ${escapeText(sentence(group[0].fix))}` : `**${code(name)}**`;
    return blocks(heading, foldedIfLong(items.length, counted(items.length, "finding"), bullets(items)));
  });
  return section("Findings", ...groups);
}

function findingItem(finding: ReportedFinding, { marksNew, withFix }: { marksNew: boolean; withFix: boolean }): string {
  return [
    marksNew && finding.new && "**New:**",
    finding.lane && `${code(finding.lane)}:`,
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
  return [...groupBy(unchecked, ({ reason }) => reason)].map(
    ([reason, group]) =>
      `${escapeText(`${name}: ${reason}`)} (${few(
        group.map(({ subject }) => code(subject)),
        5,
      )})`,
  );
}
