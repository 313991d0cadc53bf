// Whose lines a write may replace, and what to say where it would lose someone's work.

import { printable } from "../../../model/plain-text.ts";
import { digestOf } from "../../../sources/digest.ts";
import type { RecipeFile } from "./recipe-file.ts";

const SHOWN_LINES = 12;

export interface Written {
  file: RecipeFile;
  /** Why writing it would lose someone's work. */
  conflicts: string[];
}

export interface Ownership {
  /** Whether what we once wrote for a lane may be replaced or removed. */
  governs(lane: string): boolean;
  force: boolean;
}

/** Tells whether lines were edited since they were written. Indentation counts for nothing. */
export function fingerprint(lines: string[]): string {
  const text = lines.map((line) => line.trim()).join("\n");
  return digestOf(text).slice(0, 12);
}

/** Why the export stops, with the lines that writing would lose. */
export function conflictText(path: string, what: string, isOurs: boolean, old: string[], next: string[]): string {
  const kept = new Set(next.map((line) => line.trim()));
  const lost = old.filter((line) => line.trim() && !kept.has(line.trim()));
  const more = lost.length > SHOWN_LINES ? [`  and ${lost.length - SHOWN_LINES} more lines`] : [];
  return [
    printable(`${path}: ${what} ${isOurs ? "was edited outside this tool" : "was written by someone else"}.`),
    ...(lost.length > 0 ? ["These lines would be lost:"] : []),
    ...lost.slice(0, SHOWN_LINES).map((line) => `  - ${printable(line.trim())}`),
    ...more,
    `${isOurs ? "Undo the edit" : "Rename it"}, or pass --force to ${next.length > 0 ? "replace" : "remove"} it.`,
  ].join("\n");
}
