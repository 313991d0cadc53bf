import { groupBy, unique } from "../model/collections.ts";
import type { Skipped } from "../model/outcome.ts";
import type { SkipCause } from "../model/report.ts";
import { firstLine } from "./wording.ts";

/** What differs between lanes with one cause: files, commits, runs, days, and the numbers of lines and rows. */
const PARTICULARS =
  /[\w./-]+\.(?:ya?ml|sh)\b(?::[\w[\]]+)?|\b(?=[a-f]*\d)[0-9a-f]{7,40}\b|\b\d{4}-\d\d-\d\d\b|(?<=\b(?:line|row|PR|overlay|concurrency) )\d+/g;

/** Lanes that are skipped or held for one cause. */
interface CauseGroup<Entry> {
  cause: string;
  /** Their reason if they all have the same, and else the cause. */
  text: string;
  lanes: string[];
  /** The lines after a reason's first, which are there to be pasted and must keep their layout. */
  pastes: string[][];
  first: Entry;
}

/** The costliest cause comes first. */
export function groupByCause<Entry extends { lane: string; reason: string }>(
  entries: readonly Entry[],
): CauseGroup<Entry>[] {
  const causes = groupBy(entries, ({ lane, reason }) =>
    firstLine(reason).replaceAll(` ${lane} `, " … ").replace(PARTICULARS, "…"),
  );
  return Array.from(causes, ([cause, group]) => {
    const [text = "", ...others] = unique(group.map(({ reason }) => firstLine(reason)));
    const pastes = unique(group.map(({ reason }) => reason.slice(firstLine(reason).length + 1).trimEnd()));
    return {
      cause,
      text: others.length === 0 ? text : cause,
      lanes: group.map(({ lane }) => lane),
      pastes: pastes.filter(Boolean).map((lines) => lines.split("\n")),
      first: group[0],
    };
  }).sort((a, b) => b.lanes.length - a.lanes.length);
}

export function skipCausesOf(skipped: readonly Skipped[]): SkipCause[] {
  return groupByCause(skipped).map(({ first, cause, lanes }) => ({ kind: first.kind, cause, lanes }));
}
