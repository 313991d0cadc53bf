import { groupBy, unique } from "../model/collections.ts";
import type { Skipped } from "../model/outcome.ts";
import type { SkipCause } from "../model/report.ts";

/** What differs between lanes with one cause: upstream's files, commits, runs, days, and the numbers of lines and rows. */
const PARTICULARS =
  /(?<![\w./-])(?!pipeline\/)[\w./-]+\.(?:ya?ml|sh)\b(?::[\w[\]]+)?|\b(?=[a-f]*\d)[0-9a-f]{7,40}\b|\b\d{4}-\d\d-\d\d\b|(?<=\b(?:line|row|PR|overlay|concurrency) )\d+/g;

/** Lanes that are skipped or held for one cause. */
interface CauseGroup<Entry> {
  cause: string;
  /** Their reason if they all have the same, and else the cause. */
  text: string;
  lanes: string[];
  first: Entry;
}

/** The costliest cause comes first. */
export function groupByCause<Entry extends { lane: string; reason: string }>(
  entries: readonly Entry[],
): CauseGroup<Entry>[] {
  const causes = groupBy(entries, ({ lane, reason }) =>
    reason.replaceAll(` ${lane} `, " … ").replace(PARTICULARS, "…"),
  );
  return Array.from(causes, ([cause, group]) => {
    const [text = "", ...others] = unique(group.map(({ reason }) => reason));
    return {
      cause,
      text: others.length === 0 ? text : cause,
      lanes: group.map(({ lane }) => lane),
      first: group[0],
    };
  }).sort((a, b) => b.lanes.length - a.lanes.length);
}

export function skipCausesOf(skipped: readonly Skipped[]): SkipCause[] {
  return groupByCause(skipped).map(({ first, cause, lanes }) => ({ kind: first.kind, cause, lanes }));
}
