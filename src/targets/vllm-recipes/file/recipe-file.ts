import { isMap, isScalar, parseDocument, type YAMLMap } from "yaml";
import * as z from "zod";
import { messageOf, UsageError } from "../../../model/errors.ts";
import { printable } from "../../../model/plain-text.ts";
import { recipeSchema, type VllmRecipe } from "../builder/recipe.ts";

/** A recipe as data, and as lines that are changed only where we write. */
export interface RecipeFile {
  path: string;
  text: string;
  /** Each with its own line ending. */
  lines: string[];
  root: YAMLMap;
  /** The whole parsed file, including fields that the schema ignores. */
  data: Record<string, unknown>;
  recipe: VllmRecipe;
}

/** A key of a block map, with its value. Comments and blank lines around it are not part of it. */
export interface YamlEntry {
  key: string;
  value: unknown;
  indent: string;
  start: number;
  end: number;
}

/** Replaces the lines from `start` up to `end`. */
export interface Splice {
  start: number;
  end: number;
  lines: string[];
}

export function unwritable(path: string, cause: string, fix = "Fix the file"): UsageError {
  return new UsageError(`Cannot update ${printable(path)}: ${printable(cause)}. ${fix}, and export again.`);
}

function parsed(path: string, text: string): { root: unknown; data: Record<string, unknown> } {
  try {
    const document = parseDocument(text, { merge: true });
    if (document.errors[0]) throw document.errors[0];
    return { root: document.contents, data: document.toJS() };
  } catch (error) {
    throw unwritable(path, `it is not valid YAML: ${messageOf(error).replace(/:?\n.*/s, "")}`);
  }
}

export function parseRecipeFile(path: string, text: string): RecipeFile {
  if (text.includes("\ufffd")) throw unwritable(path, "it is not valid UTF-8");
  const { root, data } = parsed(path, text);
  if (!isMap(root) || root.flow) throw unwritable(path, "it is not a block of keys, as a recipe is");
  const { data: recipe, error } = recipeSchema.safeParse(data);
  if (!recipe) {
    const faults = z.prettifyError(error).replace(/✖ |\s*→/g, "");
    throw unwritable(path, `it is not a recipe: ${faults.replaceAll("\n", "; ")}`);
  }
  return { path, text, lines: text.split(/(?<=\n)/), root, data, recipe };
}

export function indentOf(line = ""): string {
  return line.match(/^ */)?.[0] ?? "";
}

function lineAt({ text }: RecipeFile, offset: number): number {
  return text.slice(0, offset).split("\n").length - 1;
}

/** `limit` is the line before which the map ends. */
export function entriesOf(file: RecipeFile, map: YAMLMap, limit: number): YamlEntry[] {
  const keys = map.items.flatMap(({ key, value }) =>
    isScalar(key) ? [{ key: String(key.value), value, start: lineAt(file, key.range?.[0] ?? 0) }] : [],
  );
  return keys.map((entry, at) => {
    const indent = indentOf(file.lines[entry.start]);
    const below = file.lines.slice(entry.start + 1, keys[at + 1]?.start ?? limit);
    // Even a deeper line of spaces: left after a preset, it would become part of the runbook.
    const isOwn = (line: string): boolean => indentOf(line).length > indent.length || !/^\s*(#|\.\.\.\s|$)/.test(line);
    return { ...entry, indent, end: entry.start + 2 + below.findLastIndex(isOwn) };
  });
}

export function rootEntry(file: RecipeFile, key: string): YamlEntry | undefined {
  return entriesOf(file, file.root, file.lines.length).find((entry) => entry.key === key);
}

/** Without line endings and the given indentation. */
export function bareLines(lines: string[], indent: string): string[] {
  return lines.map((line) => line.replace(/\r?\n$/, "").slice(Math.min(indent.length, indentOf(line).length)));
}

/** New lines end as the file's first does. */
export function spliced(file: RecipeFile, splices: Splice[]): RecipeFile {
  if (splices.length === 0) return file;
  const ending = file.lines[0]?.endsWith("\r\n") ? "\r\n" : "\n";
  const lines = [...file.lines];
  for (const { start, end, lines: added } of splices.toSorted((a, b) => a.start - b.start).reverse()) {
    lines.splice(start, end - start, ...added.map((line) => `${line}${ending}`));
  }
  const text = lines
    .map((line, at) => (line.endsWith("\n") || at === lines.length - 1 ? line : `${line}${ending}`))
    .join("");
  return text === file.text ? file : parseRecipeFile(file.path, text);
}
