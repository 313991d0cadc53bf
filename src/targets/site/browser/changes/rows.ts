import type { Change, ChangeKind, LaneDiff, PointGroup } from "../../../../model/report.ts";
import { shownChanges } from "../../../../report/compress.ts";
import { pointNotes } from "../../../../report/point-moves.ts";
import { placeText, pointsText, scopeText } from "../../../../report/wording.ts";

export type RowKind = ChangeKind | "lane" | "points";

/** One line of the side-by-side table. */
export interface ChangeRow extends Pick<Change, "name" | "path" | "before" | "after"> {
  kind: RowKind;
  part: "submitted" | "new" | "derived" | "provenance";
  /** The processes, points and command sets that it applies to. */
  scope: string;
  /** A sentence in place of the two values. */
  note?: string;
  /** Where it leads: the first concurrency of this group, and this `router/kv` if it is derived. */
  point?: PointGroup;
  variant?: string;
}

export function rowsOf(lane: LaneDiff): ChangeRow[] {
  const { status, submitted, derived, provenance } = shownChanges(lane);
  const notes = pointNotes(lane);
  const whole = { part: "submitted", scope: "" } as const;
  return [
    ...wholeRows(lane).map((row) => ({ ...row, ...whole })),
    ...notes.map(
      ({ point, text }): ChangeRow => ({
        ...whole,
        kind: "points",
        name: "",
        before: null,
        after: null,
        note: text,
        point,
      }),
    ),
    ...[...status, ...submitted].map((change) => rowOf(change, "submitted")),
    ...notes.flatMap(({ changes }) => changes.map((change) => rowOf(change, "new"))),
    ...derived.map((change) => rowOf(change, "derived")),
    ...provenance.map((change) => rowOf(change, "provenance")),
  ];
}

/** The points and the image of a lane that comes or goes. */
function wholeRows({ kind, images, pointsAdded, pointsRemoved }: LaneDiff): Omit<ChangeRow, "part" | "scope">[] {
  if (kind !== "added" && kind !== "removed") return [];
  const textOf = (groups: PointGroup[]): string | null => groups.map((group) => pointsText([group])).join("\n") || null;
  const [before, after] = [textOf(pointsRemoved), textOf(pointsAdded)];
  const points = { kind: "points", name: "points", before, after, point: pointsAdded[0] } as const;
  const image = images.join("\n");
  return [points, { kind: "lane", name: "image", before: before && image, after: after && image }];
}

function rowOf(change: Change, part: ChangeRow["part"]): ChangeRow {
  const { kind, name, path, before, after, points, variants } = change;
  const scope = [placeText(change), scopeText(change)].filter(Boolean).join(" · ");
  return { kind, name, path, before, after, part, scope, point: points[0], variant: variants[0] };
}

/** Splits a text into what it starts with, what differs from the other text, and what it ends with, at whole words. */
export function splitAtDifference(text: string, other: string): [string, string, string] {
  const words = wordsOf(text);
  const others = wordsOf(other);
  const most = Math.min(words.length, others.length);
  let start = 0;
  while (start < most && words[start] === others[start]) start++;
  let end = 0;
  while (start + end < most && words.at(-1 - end) === others.at(-1 - end)) end++;
  const stop = words.length - end;
  return [words.slice(0, start).join(""), words.slice(start, stop).join(""), words.slice(stop).join("")];
}

function wordsOf(text: string): string[] {
  return text.match(/[\w.]+|[^\w.]/gu) ?? [];
}
