import { isPrintable, printable } from "../../../model/plain-text.ts";
import { isRecord } from "../../../model/same-data.ts";

// YAML in the style of the recipes: ids bare, other strings quoted, lists and short maps on one line.

const FLOW_WIDTH = 120;
const PLAIN_WORD = /^(?!(?:y|n|yes|no|on|off|true|false|null)$)[A-Za-z_]\w*$/i;
/** Fields whose values are ids of the builder. */
const IDS = ["hardware", "strategy", "variants", "select", "parallelism"];
/** Maps that stay on one line whatever their length. */
const ONE_LINE = ["source", "select"];

function quoted(text: string): string {
  if (text.includes('"') && isPrintable(text)) return `'${text.replaceAll("'", "''")}'`;
  return printable(JSON.stringify(text));
}

function wordText(word: string): string {
  return PLAIN_WORD.test(word) ? word : quoted(word);
}

function flowText(value: unknown, isId: boolean): string {
  if (typeof value === "string") return isId ? wordText(value) : quoted(value);
  if (Array.isArray(value)) return `[${value.map((item) => flowText(item, isId)).join(", ")}]`;
  if (!isRecord(value)) return JSON.stringify(value);
  const entries = Object.entries(value).map(
    ([key, each]) => `${wordText(key)}: ${flowText(each, isId || IDS.includes(key))}`,
  );
  return entries.length > 0 ? `{ ${entries.join(", ")} }` : "{}";
}

export function indented(lines: string[], indent: string): string[] {
  return lines.map((line) => line && `${indent}${line}`);
}

/** Whether a literal block gives exactly this text back. */
function isLiteral(value: unknown): value is string {
  return typeof value === "string" && /^\S.*\S\n$/s.test(value) && isPrintable(value.replace(/[\n\t]/g, ""));
}

function entryLines(key: string, value: unknown, step: string): string[] {
  const [name, flow] = [wordText(key), flowText(value, IDS.includes(key))];
  if (isLiteral(value)) return [`${name}: |`, ...indented(value.trimEnd().split("\n"), step)];
  if (isRecord(value) && flow.length > FLOW_WIDTH && !ONE_LINE.includes(key) && !key.startsWith("--"))
    return [`${name}:`, ...indented(mapLines(value, step), step)];
  return [`${name}: ${flow}`];
}

/** `step` is one level of indentation. */
export function mapLines(map: object, step: string): string[] {
  return Object.entries(map).flatMap(([key, value]) => entryLines(key, value, step));
}
