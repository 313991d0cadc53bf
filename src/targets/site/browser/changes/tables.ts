import { uncheckedCount } from "../../../../model/check-counts.ts";
import { runUrl } from "../../../../model/links.ts";
import type { CheckResult, OverlayOutcome } from "../../../../model/outcome.ts";
import type { PageCounts, PageDiff, Report } from "../../../../model/report.ts";
import { overlayLanes, overlayState, splitOverlays } from "../../../../report/overlay-text.ts";
import { groupByCause } from "../../../../report/skip-causes.ts";
import { type Child, code, html, joined, link } from "../dom.ts";
import {
  badge,
  codes,
  commitLink,
  disclosure,
  laneList,
  list,
  muted,
  prose,
  pullLink,
  section,
  type Tone,
  table,
} from "../widgets.ts";

export function overlaySection(report: Report): Child {
  const tableOf = (rows: OverlayOutcome[]): HTMLElement[] =>
    table(
      ["Pull request", "State", "Lanes", "Pinned to"],
      rows.map((overlay) => overlayRow(overlay, report)),
    );
  const { shown, folds } = splitOverlays(report);
  const folded = folds.map(([title, group]) => html("details", {}, html("summary", {}, title), tableOf(group)));
  return section("Overlays", [...tableOf(shown), ...folded]);
}

/** The rest of the report, below the changes. */
export function reportTables(report: Report): Child[] {
  const settings = report.newSettings.map(({ name, values, lanes }) => [code(name), codes(values), laneList(lanes)]);
  return [
    section("Pages", table(["Page", "Lanes", "Deployments", "Points", "Hardware"], report.diff.pages.map(pageRow))),
    section("New settings", table(["Kept, but known to no rule", "Values", "Lanes"], settings)),
    section("Not mirrored, or frozen", table(["Lane or page", "Why"], absentRows(report))),
    section("Validation", table(["Check", "Result", "Notes"], report.checks.map(checkRow))),
    report.remarks.length > 0 && section("Remarks", [list(report.remarks.map(prose))]),
  ];
}

function overlayRow(overlay: OverlayOutcome, report: Report): Child[] {
  const { repoUrl } = report;
  const { pr, title, head, use, remarks } = overlay;
  const lanes = overlayLanes(overlay, report).map(([verb, keys]) => html("div", {}, muted(verb), " ", laneList(keys)));
  const commit = use?.commit ?? head;
  const pinned = [
    commit && commitLink(repoUrl, commit),
    use && link(runUrl(repoUrl, use.run, use.attempt), "/use run"),
    use?.headMoved && "the head has moved on",
  ];
  const about = [title, ...remarks].map((text) => text && html("small", {}, prose(text)));
  return [[pullLink(repoUrl, pr), about], badge(toneOf(overlay), overlayState(overlay)), lanes, joined(pinned, " · ")];
}

function toneOf({ applied, ended, unread, discovered }: OverlayOutcome): Tone {
  if (applied && !ended && !unread) return "good";
  if (unread) return "warn";
  return ended || discovered ? "plain" : "bad";
}

function pageRow({ title, before, after }: PageDiff): Child[] {
  function cell(read: (counts: PageCounts) => string | number): Child {
    const [was, now] = [before, after].map((counts) => (counts ? String(read(counts)) : "none"));
    return [now, before && was !== now && [" ", html("span", { class: "was" }, `(was ${was})`)]];
  }
  return [
    [title, !before && [" ", badge("good", "new")]],
    cell(({ lanes }) => lanes),
    cell(({ deployments }) => deployments),
    cell(({ points }) => points),
    cell(({ hardware }) => hardware.join(", ")),
  ];
}

export function causeRows(entries: { lane: string; reason: string }[]): Child[][] {
  return groupByCause(entries).map(({ text, lanes }) => [laneList(lanes), prose(text)]);
}

function absentRows({ skipped, unmeasuredPoints, frozen }: Report): Child[][] {
  return [
    ...causeRows(skipped),
    ...unmeasuredPoints.map(({ lane, row, concs }) => [code(lane), `Row ${row} is unmeasured at ${concs.join(", ")}.`]),
    ...frozen.map(({ page, reason }) => [[code(page), " ", badge("info", "frozen")], prose(reason)]),
  ];
}

function checkRow({ name, description, passed, failed, unchecked, notRun, remarks = [] }: CheckResult): Child[] {
  const counts = [
    passed > 0 && badge("good", `${passed} passed`),
    failed > 0 && badge("bad", `${failed} failed`),
    unchecked.length > 0 && badge("warn", `${uncheckedCount(unchecked)} not checked`),
  ].filter(Boolean);
  const result = counts.length > 0 ? joined(counts, " ") : muted("Nothing to check");
  const reasons = unchecked.map(({ subject, reason }) => [code(subject), `: ${reason}`]);
  return [
    [name, html("small", {}, description)],
    notRun ? badge("plain", "Not run") : result,
    [prose(notRun ?? ""), disclosure("What could not be checked", reasons), disclosure("Remarks", remarks.map(prose))],
  ];
}
