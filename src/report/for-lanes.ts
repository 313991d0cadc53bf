import type { OverlayOutcome } from "../model/outcome.ts";
import type { Report } from "../model/report.ts";
import { skipCausesOf } from "./skip-causes.ts";

/**
 * The report about some lanes only. What concerns no single lane stays. Counts of pages, command sets and checks stay
 * those of the whole sync; for the first two, put the diff of the narrowed outputs in place of `diff`.
 */
export function reportForLanes(report: Report, isKept: (lane: string) => boolean): Report {
  const own = <Item extends { lane: string }>(items: Item[]): Item[] =>
    items.filter(({ lane }) => !lane || isKept(lane));
  const skipped = own(report.skipped);

  function narrowed(overlay: OverlayOutcome): OverlayOutcome[] {
    const lists = ["added", "changed", "retired", "stale", "alreadyOnMain"] as const;
    const kept = { ...overlay, wouldUndo: own(overlay.wouldUndo), hides: own(overlay.hides) };
    for (const list of lists) kept[list] = overlay[list].filter(isKept);
    const hasLanes = (outcome: OverlayOutcome): boolean => lists.some((list) => outcome[list].length > 0);
    return hasLanes(kept) || !hasLanes(overlay) ? [kept] : [];
  }

  return {
    ...report,
    overlays: report.overlays.flatMap(narrowed),
    skipped,
    skipCauses: report.skipCauses && skipCausesOf(skipped),
    held: own(report.held),
    unmeasuredPoints: own(report.unmeasuredPoints),
    departures: report.departures && own(report.departures),
    newSettings: report.newSettings
      .map((setting) => ({ ...setting, lanes: setting.lanes.filter(isKept) }))
      .filter(({ lanes }) => lanes.length > 0),
    findings: own(report.findings),
    checks: report.checks.map((check) => ({ ...check, findings: own(check.findings) })),
    diff: { ...report.diff, lanes: own(report.diff.lanes) },
  };
}
