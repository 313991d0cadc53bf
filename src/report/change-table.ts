import { counted } from "../model/plain-text.ts";
import type { Change } from "../model/report.ts";
import { blocks, code, escapeText, folded, runLink, table } from "./markdown-text.ts";
import { NAMED_KINDS, placeText, scopeText, shownValues } from "./wording.ts";

const MAX_OPEN_ROWS = 20;
const MAX_REPEATED = 24;
const MAJOR = ["provenance", "image", "checkpoint", "deployment", "variant"];

/** One row a change. A setting that changes differently by point is named once, and so are the points of several rows. */
export function changeTable(changes: Change[], repoUrl: string): string {
  const rows = changes.map((change, index) => {
    const [subject, previous] = [subjectOf(change), changes[index - 1]];
    const name = previous && subjectOf(previous) === subject ? "" : subject;
    const scope = scopeText(change);
    const repeats = previous && scope.length > MAX_REPEATED && scopeText(previous) === scope;
    return [
      name,
      escapeText(placeText(change)),
      ...valueCells(change, repoUrl),
      repeats ? "as above" : escapeText(scope),
    ];
  });
  return table(["Setting", "In", "Before", "After", "Points"], rows);
}

/** A long table shows what changed about the launch as a whole, and folds its settings. */
export function foldedChangeTable(changes: Change[], repoUrl: string): string {
  if (changes.length <= MAX_OPEN_ROWS) return changeTable(changes, repoUrl);
  const major = changes.filter(({ kind }) => MAJOR.includes(kind));
  const rest = changes.filter((change) => !major.includes(change));
  const summary = counted(rest.length, major.length > 0 ? "more change" : "change");
  return blocks(changeTable(major, repoUrl), folded(summary, changeTable(rest, repoUrl)));
}

export function subjectOf({ kind, name, path }: Change): string {
  const setting = NAMED_KINDS.includes(kind) ? code(name) : escapeText(name);
  return path ? `${setting} › ${code(path)}` : setting;
}

export function valueCells(change: Change, repoUrl: string): string[] {
  return shownValues(change).map((value) => {
    if (value === null) return "—";
    if (value === "") return change.kind === "flag" ? "set" : "empty";
    if (change.kind === "provenance" && change.name === "run") return runLink(repoUrl, value);
    return value.split("\n").filter(Boolean).map(code).join("<br>");
  });
}
