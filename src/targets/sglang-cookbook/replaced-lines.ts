import { printable } from "../../model/plain-text.ts";

const SHOWN_LINES = 20;
const SHOWN_WIDTH = 160;

/** The lines of `lines` that `others` has no match for, each with its sign and number. */
function unmatched(lines: string[], others: string[], sign: string, firstNumber: number): string[] {
  const spare = new Map<string, number>();
  for (const line of others) spare.set(line, (spare.get(line) ?? 0) + 1);
  const found = lines.flatMap((line, index) => {
    const matches = spare.get(line) ?? 0;
    spare.set(line, matches - 1);
    return matches > 0 ? [] : [`${sign} ${firstNumber + index}: ${printable(line.trim()).slice(0, SHOWN_WIDTH)}`];
  });
  const hidden = found.length - SHOWN_LINES;
  return hidden > 0 ? [...found.slice(0, SHOWN_LINES), `${sign} … and ${hidden} more`] : found;
}

/** What replacing a data file would take out (`-`) and put in (`+`). The line with the hash is left out. */
export function replacedLines(before: string, after: string): string[] {
  const linesOf = (text: string): string[] => text.replace(/\(sha256:[0-9a-f]+\)/, "").split("\n");
  const [old, next] = [linesOf(before), linesOf(after)];
  const shortest = Math.min(old.length, next.length);
  let start = 0;
  while (start < shortest && old[start] === next[start]) start++;
  let end = 0;
  while (start + end < shortest && old.at(-1 - end) === next.at(-1 - end)) end++;
  const [lost, gained] = [old.slice(start, old.length - end), next.slice(start, next.length - end)];
  return [...unmatched(lost, gained, "-", start + 1), ...unmatched(gained, lost, "+", start + 1)];
}
