import type { Change, ChangeKind, LaneDiff, PointGroup } from "../../../../model/report.ts";
import { placeText, pointsText, scopeText } from "../../../../report/wording.ts";

type RowKind = ChangeKind | "lane" | "points";

/** One line of the side-by-side table. */
export interface Row extends Pick<Change, "name" | "path" | "before" | "after"> {
  kind: RowKind;
  part: "submitted" | "derived" | "provenance";
  /** The processes, points and command sets that it applies to. */
  scope: string;
}

export const KIND_LABELS: Record<RowKind, string> = {
  lane: "Lanes",
  points: "Points",
  image: "Images",
  checkpoint: "Checkpoints",
  deployment: "Deployments",
  variant: "Routers and KV tiers",
  process: "Processes",
  flag: "Flags",
  variable: "Variables",
  file: "Files",
  setup: "Setup",
  disclosure: "Disclosures",
  provenance: "Provenance",
};

export function rowsOf(lane: LaneDiff): Row[] {
  return [
    ...wholeRows(lane),
    ...lane.changes.map((change) => rowOf(change, "submitted")),
    ...lane.derivedChanges.map((change) => rowOf(change, "derived")),
    ...lane.provenanceChanges.map((change) => rowOf(change, "provenance")),
  ];
}

function wholeRows({ kind, images, pointsAdded, pointsRemoved }: LaneDiff): Row[] {
  const isWhole = kind === "added" || kind === "removed";
  const [before, after] = [pointsRemoved, pointsAdded].map((groups) => groups.map(groupText).join("\n") || null);
  const shared = { part: "submitted", scope: "" } as const;
  if (!isWhole) {
    if (!before && !after) return [];
    return [
      { ...shared, kind: "points", name: "points removed or added", before: before ?? null, after: after ?? null },
    ];
  }
  const text = [before ?? after, ...images].filter(Boolean).join("\n");
  const sides = kind === "added" ? { before: null, after: text } : { before: text, after: null };
  return [{ ...shared, kind: "lane", name: "points and image", ...sides }];
}

function rowOf(change: Change, part: Row["part"]): Row {
  const { kind, name, path, before, after } = change;
  const scope = [placeText(change), scopeText(change)].filter(Boolean).join(" · ");
  return { kind, name, path, before, after, part, scope };
}

function groupText(group: PointGroup): string {
  return pointsText([group]);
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
