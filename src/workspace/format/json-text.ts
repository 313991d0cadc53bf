import { compareText } from "../../model/collections.ts";
import { isRecord } from "../../model/same-data.ts";
import { type Doc, isDoc, MOVES } from "./patch.ts";

const LINE_WIDTH = 100;

/** An object that is to be written one field a line. */
export function spread(object: object): Doc {
  return new Map(fieldsOf(object));
}

/** JSON for a line-based diff: a document has one key a line; a plain object or a short list is one line. */
export function jsonText(doc: Doc): string {
  return `${blockText(doc, "")}\n`;
}

function blockText(value: unknown, indent: string): string {
  const inner = `${indent} `;
  if (isDoc(value) && value.size > 0) {
    // The path down to a small patch takes one line, not one a level.
    const [key, only] = (value.size === 1 && value.entries().next().value) || [];
    if (isDoc(only) && key !== MOVES) return `{${JSON.stringify(key)}: ${blockText(only, indent)}}`;
    const lines = Array.from(
      value,
      ([key, each]) => `${inner}${JSON.stringify(key)}: ${key === MOVES ? lineText(each) : blockText(each, inner)}`,
    );
    return `{\n${lines.join(",\n")}\n${indent}}`;
  }
  if (Array.isArray(value) && !fitsOneLine(value)) {
    return `[\n${value.map((item) => inner + blockText(item, inner)).join(",\n")}\n${indent}]`;
  }
  return lineText(value);
}

function fitsOneLine(list: unknown[]): boolean {
  if (list.some((item) => isDoc(item) || isRecord(item))) return false;
  return list.length <= 1 || JSON.stringify(list).length <= LINE_WIDTH;
}

function lineText(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(lineText).join(", ")}]`;
  if (!isRecord(value)) return JSON.stringify(value);
  const fields = isDoc(value) ? [...value] : fieldsOf(value);
  return `{${fields.map(([key, each]) => `${JSON.stringify(key)}: ${lineText(each)}`).join(", ")}}`;
}

/** Fields are written in this order and any other by name after them, so that equal data gives equal bytes. */
const FIELDS =
  `$schema format sequence parent tool rules repoUrl pin gitOnly id key page use label title frozen modelPrefix
  engine framework precision hardware vendor overlay held file sha256 conc concs deployment detail kind role name code
  count nodes gpus checkpoint image status commit run attempt pr date provenance declared router kv donor
  syntheticAcceptance placement preamble rawShell cmd args env processes files install setup notes noteScopes launch
  variants unavailable origin shared`.split(/\s+/);

const RANKS = new Map(FIELDS.map((field, rank) => [field, rank]));

/** The defined fields of an object, in the order of the files. */
export function fieldsOf(object: object): [string, unknown][] {
  return Object.entries(object)
    .filter(([, value]) => value !== undefined)
    .sort(([a], [b]) => (RANKS.get(a) ?? FIELDS.length) - (RANKS.get(b) ?? FIELDS.length) || compareText(a, b));
}
