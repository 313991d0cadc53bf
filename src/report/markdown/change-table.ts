import { counted } from "../../model/plain-text.ts";
import type { Change } from "../../model/report.ts";
import { blocks, code, escapeText, folded, table } from "../markdown-text.ts";
import { placeText, scopeText, shownValues } from "../wording.ts";
import { commitLink, pullLink, runLink } from "./links.ts";

const MAX_OPEN_ROWS = 20;
const MAJOR = ["provenance", "image", "checkpoint", "deployment", "variant"];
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

/** A long table shows what changed about the launch as a whole, and folds its settings. */
export function foldedChangeTable(changes: Change[], repoUrl: string): string {
  if (changes.length <= MAX_OPEN_ROWS) return changeTable(changes, repoUrl);
  const major = changes.filter(({ kind }) => MAJOR.includes(kind)).slice(0, MAX_OPEN_ROWS);
  const rest = changes.filter((change) => !major.includes(change));
  const summary = counted(rest.length, major.length > 0 ? "more change" : "change");
  return blocks(changeTable(major, repoUrl), folded(summary, changeTable(rest, repoUrl)));
}

function subjectOf({ kind, name, path }: Change): string {
  const setting = NAMED_BY_UPSTREAM.includes(kind) ? code(name) : escapeText(name);
  return path ? `${setting} › ${code(path)}` : setting;
}

function valueCells(change: Change, repoUrl: string): string[] {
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
