/** Control characters and direction overrides: they can move a terminal's cursor, or hide text from a reviewer. */
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

export function isPrintable(text: string): boolean {
  return text.search(UNPRINTABLE) < 0;
}

export function replaceUnprintable(text: string, replace: (character: string) => string): string {
  return text.replace(UNPRINTABLE, replace);
}

/** The text on one line, with unprintable characters spelled out. */
export function printable(text: string): string {
  return replaceUnprintable(text, (character) =>
    character === "\n" ? "\\n" : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** "1 lane", "3 lanes". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

/** "a, b and 3 more". */
export function atMost(items: readonly string[], limit: number): string {
  const named = items.slice(0, limit).join(", ");
  return items.length > limit ? `${named} and ${items.length - limit} more` : named;
}

/** Like `atMost`, but names a last item rather than say "and 1 more". */
export function few(items: readonly string[], limit: number): string {
  return atMost(items, items.length === limit + 1 ? items.length : limit);
}

/** "4", or "4–64". */
export function rangeText(numbers: readonly number[]): string {
  const [least, most] = [Math.min(...numbers), Math.max(...numbers)];
  return least === most ? String(least) : `${least}–${most}`;
}

/** Pads each column to its widest cell. */
export function alignColumns(rows: readonly (readonly string[])[]): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, cell.length);
  }
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd(),
  );
}
