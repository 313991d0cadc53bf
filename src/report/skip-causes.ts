import { groupBy } from "../model/collections.ts";
import type { Skipped } from "../model/outcome.ts";
import type { SkipCause } from "../model/report.ts";

/** What differs between lanes with one cause: files, commits, runs, days, and the numbers of lines and rows. */
const PARTICULARS =
  /[\w./-]+\.(?:ya?ml|sh)\b(?::[\w[\]]+)?|\b(?=[a-f]*\d)[0-9a-f]{7,40}\b|\b\d{4}-\d\d-\d\d\b|(?<=\b(?:line|row|PR|overlay|concurrency) )\d+/g;

/** The skips by cause, the costliest first. */
export function skipCausesOf(skipped: readonly Skipped[]): SkipCause[] {
  const causes = groupBy(skipped, (skip) => `${skip.kind} ${causeOf(skip)}`);
  return [...causes.values()]
    .map((group) => ({ kind: group[0].kind, cause: causeOf(group[0]), lanes: group.map(({ lane }) => lane) }))
    .sort((a, b) => b.lanes.length - a.lanes.length);
}

function causeOf({ lane, reason }: Skipped): string {
  return splitReason(reason).sentence.replaceAll(` ${lane} `, " … ").replace(PARTICULARS, "…");
}

/** A reason's first line is its sentence. Any others are lines to paste, and must keep their layout. */
export function splitReason(reason: string): { sentence: string; paste: string[] } {
  const [sentence = "", ...paste] = reason.trimEnd().split("\n");
  return { sentence, paste };
}

/** A cause for display: its lanes' reason if they all have the same, and else what their reasons share. */
export function describeCause(
  { cause, lanes }: SkipCause,
  skipped: readonly Skipped[],
): { text: string; pastes: string[][] } {
  const reasons = skipped.filter(({ lane }) => lanes.includes(lane)).map(({ reason }) => splitReason(reason));
  const [first] = reasons;
  const pastes = [...groupBy(reasons, ({ paste }) => paste.join("\n")).values()].map(([{ paste }]) => paste);
  return {
    text: first && reasons.every(({ sentence }) => sentence === first.sentence) ? first.sentence : cause,
    pastes: pastes.filter((lines) => lines.length > 0),
  };
}
