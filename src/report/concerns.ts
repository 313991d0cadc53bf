// Digests name what a reviewer has been told, so that the next report can mark what is new.
import type { Finding, OverlayOutcome } from "../model/outcome.ts";
import type { LaneDiff, Report, SkipCause } from "../model/report.ts";
import { digestOf } from "../sources/digest.ts";
import { skipCausesOf } from "./skip-causes.ts";

/** Commit ids are left out, so that a finding does not become new each time the pin moves. */
export function findingDigest({ code, lane, message }: Finding): string {
  return shortDigest(["finding", code, lane, message.replace(/\b[0-9a-f]{7,40}\b/g, "")]);
}

export function heldDigest({ lane }: { lane: string }): string {
  return shortDigest(["held", lane]);
}

export function refusalDigest({ pr }: OverlayOutcome): string {
  return shortDigest(["refused", pr]);
}

export function skipDigest({ kind, cause }: SkipCause): string {
  return shortDigest(["skipped", kind, cause]);
}

/** Of what a lane has lost: points, a run, or performance. */
export function outcomeDigest({ lane, counts, departure, performance }: LaneDiff): string {
  return shortDigest(["lane", lane, counts?.after, departure?.run, performance?.curves.after]);
}

export function concernDigests(report: Report): string[] {
  return [
    ...report.findings.map(findingDigest),
    ...report.held.map(heldDigest),
    ...report.overlays.filter(({ applied, ended, refusal }) => !applied && !ended && refusal).map(refusalDigest),
    ...skipCausesOf(report.skipped).map(skipDigest),
    ...report.diff.lanes.filter((lane) => losesPoints(lane) || lane.performance).map(outcomeDigest),
  ];
}

export function losesPoints({ kind, counts, departure }: LaneDiff): boolean {
  const losesVerified = counts !== undefined && counts.after.verified < counts.before.verified;
  return kind === "removed" || departure !== undefined || losesVerified;
}

function shortDigest(identity: unknown[]): string {
  return digestOf(identity).slice(0, 12);
}
