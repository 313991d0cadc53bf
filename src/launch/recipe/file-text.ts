import { pythonStr } from "../../upstream/python/text.ts";
import { isMap } from "../../upstream/python/yaml.ts";

const PLAIN = /^[A-Za-z_][\w./-]*$/;
const KEYWORD = /^(y|n|yes|no|on|off|true|false|null)$/i;

/** Compact JSON of values read from YAML, in which 1.0 stays a float. */
export function compactJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(compactJson).join(",")}]`;
  if (isMap(value)) {
    const entries = Object.entries(value).filter(([, each]) => each !== undefined);
    return `{${entries.map(([key, each]) => `${JSON.stringify(key)}:${compactJson(each)}`).join(",")}}`;
  }
  const isLiteral = value === null || typeof value === "string" || typeof value === "boolean";
  return isLiteral ? JSON.stringify(value) : pythonStr(value);
}

/** A map as YAML that PyYAML reads back with the same types. */
export function yamlText(map: Record<string, unknown>): string {
  return `${yamlLines(map).join("\n") || "{}"}\n`;
}

function yamlLines(map: Record<string, unknown>): string[] {
  return Object.entries(map)
    .filter(([, value]) => value !== undefined)
    .flatMap(([key, value]) => {
      const nested = isMap(value) ? yamlLines(value) : [];
      if (nested.length === 0) return [`${keyText(key)}: ${inlineText(value)}`];
      return [`${keyText(key)}:`, ...nested.map((line) => `  ${line}`)];
    });
}

/** The YAML reader turns keys into text, and an engine's numeric keys are batch sizes. */
function keyText(key: string): string {
  return /^(0|[1-9]\d*)$/.test(key) ? key : inlineText(key);
}

function inlineText(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inlineText).join(", ")}]`;
  if (isMap(value)) {
    const entries = Object.entries(value).map(([key, each]) => `${keyText(key)}: ${inlineText(each)}`);
    return `{${entries.join(", ")}}`;
  }
  if (typeof value === "string") return PLAIN.test(value) && !KEYWORD.test(value) ? value : JSON.stringify(value);
  // PyYAML reads an exponent as a float only after a dot.
  return compactJson(value).replace(/^(-?\d+)e/, "$1.0e");
}
