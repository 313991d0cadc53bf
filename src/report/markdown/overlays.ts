import { commentUrl } from "../../model/links.ts";
import type { OverlayOutcome } from "../../model/outcome.ts";
import { counted, few } from "../../model/plain-text.ts";
import type { Report } from "../../model/report.ts";
import { refusedOverlays } from "../concerns.ts";
import { sentence } from "../decisions.ts";
import { blocks, bullets, code, escapeText, foldedIfLong, link, section, table } from "../markdown-text.ts";
import { commitLink, pullLink, runLink } from "./links.ts";

const ENDINGS: Record<OverlayOutcome["state"], string> = {
  merged: "is merged, and its lanes now come from main.",
  closed: "was closed without a merge, so it is no longer overlaid.",
  dropped: "was dropped, so it is no longer overlaid.",
  open: "is no longer overlaid.",
  unknown: "is no longer overlaid.",
};

export function overlaysSection(report: Report): string {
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

export function hiddenPointsSection({ repoUrl, overlays }: Report): string {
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
