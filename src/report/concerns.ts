import type { Finding, OverlayOutcome } from "../model/outcome.ts";
import type { Report } from "../model/report.ts";
import { digestOf } from "../sources/digest.ts";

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

export function refusedOverlays({ overlays }: Pick<Report, "overlays">): OverlayOutcome[] {
  return overlays.filter(({ applied, ended, refusal }) => !applied && !ended && refusal !== undefined);
}

/** Digests of everything in a report that gives exit code 1. */
export function concernDigests(report: Report): string[] {
  return [
    ...report.findings.map(findingDigest),
    ...report.held.map(heldDigest),
    ...refusedOverlays(report).map(refusalDigest),
  ];
}

function shortDigest(identity: unknown[]): string {
  return digestOf(identity).slice(0, 12);
}
