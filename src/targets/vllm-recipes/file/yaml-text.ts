import { isPrintable, printable } from "../../../model/plain-text.ts";
import { isRecord } from "../../../model/same-data.ts";

// YAML in the style of the recipes: every string quoted, and short collections on one line.

const FLOW_WIDTH = 90;
const PLAIN_KEY = /^(?!(?:y|n|yes|no|on|off|true|false|null)$)[A-Za-z_]\w*$/i;

function quoted(text: string): string {
  if (text.includes('"') && isPrintable(text)) return `'${text.replaceAll("'", "''")}'`;
  return printable(JSON.stringify(text));
}

function keyText(key: string): string {
  return PLAIN_KEY.test(key) ? key : quoted(key);
}

function flowText(value: unknown): string {
  if (typeof value === "string") return quoted(value);
  if (Array.isArray(value)) return `[${value.map(flowText).join(", ")}]`;
  if (!isRecord(value)) return JSON.stringify(value);
  const entries = Object.entries(value).map(([key, each]) => `${keyText(key)}: ${flowText(each)}`);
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
  const [name, flow] = [keyText(key), flowText(value)];
  if (isLiteral(value)) return [`${name}: |`, ...indented(value.trimEnd().split("\n"), step)];
  if (flow.length > FLOW_WIDTH && isRecord(value)) return [`${name}:`, ...indented(mapLines(value, step), step)];
  if (flow.length > FLOW_WIDTH && Array.isArray(value) && typeof value[0] === "string") {
    return [`${name}:`, ...value.map((item) => `${step}- ${flowText(item)}`)];
  }
  return [`${name}: ${flow}`];
}

/** `step` is one level of indentation. */
export function mapLines(map: object, step: string): string[] {
  return Object.entries(map).flatMap(([key, value]) => entryLines(key, value, step));
}
