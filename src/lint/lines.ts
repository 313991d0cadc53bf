// Finds the line that a finding is about.
import { isMap, isNode, isScalar, isSeq, parseDocument } from "yaml";
import { remember } from "../model/collections.ts";
import type { LaneConfig, Row, Tree } from "../model/upstream.ts";
import { OLD_BLOCKS } from "../upstream/lane-config.ts";

export interface FileLine {
  file: string;
  line?: number;
}

const TOP_LEVEL_LINE = /^(?=[^\s#])/m;
const parsedKeys = new Map<string, unknown>();

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}

/** A key's own text in a YAML map, and where it starts. Of a repeated key, PyYAML keeps the last. */
export function keySlice(text: string, key: string): { text: string; offset: number } | undefined {
  const offset = `\n${text}`.lastIndexOf(`\n${key}:`);
  return offset < 0 ? undefined : { text: text.slice(offset).split(TOP_LEVEL_LINE, 1)[0] ?? "", offset };
}

function child(node: unknown, ...path: string[]): unknown {
  return path.reduce((parent, name) => (isMap(parent) ? parent.get(name, true) : undefined), node);
}

function itemsOf(node: unknown): unknown[] {
  return isSeq(node) ? node.items : [];
}

function fieldOf(node: unknown, field: string | undefined): unknown {
  return isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === field)?.key : undefined;
}

/** The line of the row's setting, or of a field in the row or its key. Failing those, that of the row or the key. */
export async function masterLine(
  { tree, config }: { tree: Tree; config: Pick<LaneConfig, "key" | "masterConfig"> },
  { row, field, setting }: { row?: Row; field?: string; setting?: string } = {},
): Promise<FileLine> {
  const file = config.masterConfig;
  const text = await tree.read(file);
  const slice = keySlice(text, config.key);
  if (!slice) return { file };
  const root = remember(parsedKeys, slice.text, () => parseDocument(slice.text, { logLevel: "error" }).contents);
  const entry = child(root, config.key);
  const blocks = child(entry, "scenarios", row?.sequence ? "fixed-seq-len" : "agentic-coding");
  const rows = itemsOf(blocks ?? child(entry, OLD_BLOCKS)).flatMap((block) => itemsOf(child(block, "search-space")));
  const rowNode = row && rows[row.index];
  const node = fieldOf(rowNode, field) ?? fieldOf(entry, field) ?? rowNode;
  const [start = 0, end] = (isNode(node) && node.range) || [];
  const toSetting = setting ? slice.text.slice(start, end).indexOf(`${setting}=`) : -1;
  return { file, line: lineAt(text, slice.offset + start + Math.max(toSetting, 0)) };
}

/** Where a YAML file, or one of its keys, stops being YAML. */
export async function syntaxErrorLine(tree: Tree, file: string, key?: string): Promise<FileLine | undefined> {
  const text = await tree.read(file);
  const part = (key && keySlice(text, key)) || { text, offset: 0 };
  const [error] = parseDocument(part.text, { uniqueKeys: false, logLevel: "error" }).errors;
  return error && { file, line: lineAt(text.trimEnd(), part.offset + error.pos[0]) };
}

/** The first line that matches and is no comment. In a recipe, the variant is searched first, and then its base. */
export async function fileLine(
  tree: Tree,
  file: string,
  wanted: string | RegExp,
  variant?: string,
): Promise<FileLine | undefined> {
  const text = await tree.read(file);
  const blocks = variant ? [variant.replace(/\[\d+\]$/, ""), "base"] : [];
  for (const part of [...blocks.flatMap((key) => keySlice(text, key) ?? []), { text, offset: 0 }]) {
    const index = withoutComments(part.text)
      .split("\n")
      .findIndex((line) => (typeof wanted === "string" ? line.includes(wanted) : wanted.test(line)));
    if (index >= 0) return { file, line: lineAt(text, part.offset) + index };
  }
  return undefined;
}

/** Keeps the line numbers. */
export function withoutComments(text: string): string {
  return text.replace(/^[ \t]*#.*/gm, "");
}

export function placeText({ file, line }: FileLine): string {
  return line ? `${file}:${line}` : file;
}
