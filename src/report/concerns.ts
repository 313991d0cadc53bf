// Digests name what a reviewer has been told, so that the next report can mark what is new.
import type { Finding, NewSetting, OverlayOutcome } from "../model/outcome.ts";
import type { LaneDiff, Report, SkipCause } from "../model/report.ts";
import { digestOf } from "../sources/digest.ts";
import { losesPoints } from "./losses.ts";
import { type HiddenPoints, hiddenPointsOf, isRefused } from "./overlay-text.ts";
import { skipCausesOf } from "./skip-causes.ts";

/** Commit ids and concurrencies are left out, so that a finding is not new each time the pin or a point moves. */
export function findingDigest({ code, lane, message }: Finding): string {
  return shortDigest(["finding", code, lane, message.replace(/\b[0-9a-f]{7,40}\b|^At concurrency [\d, ]+/g, "")]);
}

export function heldDigest({ lane }: { lane: string }): string {
  return shortDigest(["held", lane]);
}

export function refusalDigest({ pr, lostTo }: OverlayOutcome): string {
  return shortDigest(lostTo ? ["refused", pr, lostTo] : ["refused", pr]);
}

export function skipDigest({ kind, cause }: SkipCause): string {
  return shortDigest(["skipped", kind, cause]);
}

export function hiddenDigest({ lane, overlay }: HiddenPoints): string {
  return shortDigest(["hidden", lane, overlay]);
}

export function settingDigest({ name }: NewSetting): string {
  return shortDigest(["setting", name]);
}

/** Of what a lane has lost: points, a run, or performance. */
export function outcomeDigest({ lane, counts, departure, performance }: LaneDiff): string {
  return shortDigest(["lane", lane, counts?.after, departure?.run, performance?.curves.after]);
}

export function concernDigests(report: Report): string[] {
  return [
    ...report.findings.map(findingDigest),
    ...report.held.map(heldDigest),
    ...report.overlays.filter(isRefused).map(refusalDigest),
    ...skipCausesOf(report.skipped).map(skipDigest),
    ...hiddenPointsOf(report.overlays).map(hiddenDigest),
    ...report.newSettings.map(settingDigest),
    ...report.diff.lanes.filter((lane) => losesPoints(lane) || lane.performance).map(outcomeDigest),
  ];
}

function shortDigest(identity: unknown[]): string {
  return digestOf(identity).slice(0, 12);
}
