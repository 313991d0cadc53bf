import { counted } from "../../model/plain-text.ts";
import type { Change } from "../../model/report.ts";
import { code, escapeText, foldedIfLong, table } from "../markdown-text.ts";
import { placeText, scopeText, shownValues } from "../wording.ts";
import { commitLink, pullLink, runLink } from "./links.ts";

const NAMED_BY_UPSTREAM = ["flag", "variable", "file"];

/** One row a change. A setting that changes differently by point is named once. */
export function changeTable(changes: Change[], repoUrl: string): string {
  const rows = changes.map((change, index) => {
    const [subject, previous] = [subjectOf(change), changes[index - 1]];
    const name = previous && subjectOf(previous) === subject ? "" : subject;
    return [name, escapeText(placeText(change)), ...valueCells(change, repoUrl), escapeText(scopeText(change))];
  });
  return table(["Setting", "In", "Before", "After", "Points"], rows);
}

export function foldedChangeTable(changes: Change[], repoUrl: string): string {
  return foldedIfLong(changes.length, counted(changes.length, "change"), changeTable(changes, repoUrl));
}

export function subjectOf({ kind, name, path }: Change): string {
  const setting = NAMED_BY_UPSTREAM.includes(kind) ? code(name) : escapeText(name);
  return path ? `${setting} › ${code(path)}` : setting;
}

export function valueCells(change: Change, repoUrl: string): string[] {
  const whole = [change.before, change.after];
  return shownValues(change).map((value, side) => {
    if (value === null) return "—";
    if (value === "") return change.kind === "flag" ? "set" : "empty";
    return (change.kind === "provenance" && provenanceLink(change.name, whole[side] ?? "", repoUrl)) || code(value);
  });
}

function provenanceLink(name: string, value: string, repoUrl: string): string | undefined {
  if (name === "commit") return commitLink(repoUrl, value);
  if (name === "run") return runLink(repoUrl, value);
  return name === "pr" || name === "overlay" ? pullLink(repoUrl, Number(value)) : undefined;
}
