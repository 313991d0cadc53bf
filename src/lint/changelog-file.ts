import { counted } from "../model/plain-text.ts";
import { type EntryText, findingAt, type LintFinding } from "./change.ts";
import { type FileLine, lineAt } from "./lines.ts";

interface Slice extends EntryText {
  /** What lies between the entry before and this one. */
  gapBefore: string;
}

const LINK_LINE = /^ {2}pr-link:.*\n?/m;
const RESTORE = "Restore the file as main has it, and append your entry at the end.";

function slicesOf(path: string, file: string): Slice[] {
  const slices: Slice[] = [];
  let [line, gapBefore] = [1, "\n"];
  for (const chunk of file.split(/^(?=-\s)/m)) {
    const text = chunk.trimEnd();
    const isEntry = chunk.startsWith("-");
    if (isEntry) slices.push({ text, at: { file: path, line }, gapBefore });
    gapBefore = isEntry ? chunk.slice(text.length).replace(/^.*\n/, "") : "\n";
    line += chunk.split("\n").length - 1;
  }
  return slices;
}

/** The entries that a pull request adds to the changelog, and what is wrong with the way it adds them. */
export function compareChangelogs(
  path: string,
  base: string,
  head: string,
): { added: EntryText[]; findings: LintFinding[] } {
  if (base === head) return { added: [], findings: [] };
  const identity = ({ text }: Slice): string => `${text}\n`.replaceAll("\r", "").replace(LINK_LINE, "");
  const [before, after] = [slicesOf(path, base), slicesOf(path, head)];
  const lost = before.map(identity);
  const unknown = after.filter((slice) => {
    const index = lost.indexOf(identity(slice));
    return index < 0 || lost.splice(index, 1).length === 0;
  });
  // An unknown entry that stands where an old one went missing is that one, edited.
  const added = unknown.filter((slice) => {
    const old = before[after.indexOf(slice)];
    return !old || !lost.includes(identity(old)) || keysLines(old) !== keysLines(slice);
  });

  const fault = historyFault({ base, head, lost: lost.length, added, after });
  const history = fault
    ? [finding({ file: path, line: fault.line }, "changelog-history", `${fault.text}.`, RESTORE)]
    : [];
  const separators = added.flatMap((slice) =>
    separatorFindings(slice.at, (slice === after[before.length] ? gapAfter(base, head) : undefined) ?? slice.gapBefore),
  );
  return { added, findings: [...history, ...separators, ...formatFindings(path, base, head)] };
}

/** Main's own ending has to stay, whatever it is. Of that, only a last empty line counts as the separator. */
function gapAfter(base: string, head: string): string | undefined {
  if (!base.endsWith("\n") || !head.startsWith(base)) return undefined;
  const [appended] = head.slice(base.length).split(/^-\s/m, 1);
  return `${base.endsWith("\n\n") ? "\n" : ""}${appended}`;
}

function keysLines({ text }: Slice): string {
  return text.split(/\n {2}[a-z]/)[0] ?? "";
}

interface Comparison {
  base: string;
  head: string;
  lost: number;
  added: Slice[];
  after: Slice[];
}

function historyFault({ base, head, lost, added, after }: Comparison): { text: string; line?: number } | undefined {
  const [baseLines, headLines] = [base.split("\n"), head.split("\n")];
  const differing = baseLines.findIndex((text, index) => text !== headLines[index]);
  const line = Math.min(differing < 0 ? baseLines.length : differing + 1, headLines.length);
  const found = `this line is ${lineText(headLines[line - 1])} (right: ${lineText(baseLines[line - 1])})`;
  if (lost > 0) {
    return { text: `${lost} of main's entries ${lost === 1 ? "is" : "are"} edited or deleted, and ${found}`, line };
  }
  const misplaced = added.find((slice) => after.indexOf(slice) < after.length - added.length);
  if (misplaced) {
    const later = after.slice(after.indexOf(misplaced)).filter((slice) => !added.includes(slice)).length;
    const text = `the new entry stands before ${counted(later, "older entry", "older entries")} (right: at the end)`;
    return { text, line: misplaced.at.line };
  }
  // Links may be corrected, but only in a pull request that adds nothing.
  const withoutLinks = (text: string): string => text.replace(new RegExp(LINK_LINE, "gm"), "");
  if (added.length > 0 ? head.startsWith(base) : withoutLinks(base) === withoutLinks(head)) return undefined;
  return { text: `main's text must stay, even its white space, and ${found}`, line };
}

function lineText(line = ""): string {
  return line === "" ? "empty" : JSON.stringify(line.length > 60 ? `${line.slice(0, 60)}…` : line);
}

function separatorFindings(at: FileLine, gap: string): LintFinding[] {
  if (gap.replace("\r", "") === "\n") return [];
  const lines = gap.split("\n").length - 1;
  const found = /[ \t]/.test(gap) ? "a line of spaces" : lines === 0 ? "no empty line" : `${lines} empty lines`;
  const fix = "Put exactly one empty line before it. A line of spaces does not count, and stays if it is main's.";
  return [finding(at, "changelog-separator", `the new entry has ${found} before it (right: one empty line).`, fix)];
}

function formatFindings(path: string, base: string, head: string): LintFinding[] {
  const faults: [RegExp, string][] = [
    [/\r/, "has carriage returns"],
    [/\t/, "has tabs"],
    [/(?:[^\n]|\n\n)$/, "does not end with exactly one newline"],
  ];
  const fix = "Save it with LF line endings, spaces only, and one final newline.";
  return faults
    .filter(([pattern], index) => pattern.test(head) && (index === faults.length - 1 || !pattern.test(base)))
    .map(([pattern, fault]) =>
      finding({ file: path, line: lineAt(head, head.search(pattern)) }, "changelog-format", `the file ${fault}.`, fix),
    );
}

function finding(at: FileLine, code: string, message: string, fix: string): LintFinding {
  return findingAt(at, { code, lane: "", message, fix });
}
