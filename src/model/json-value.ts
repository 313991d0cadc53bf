export type JsonObject = Record<string, unknown>;

const TOKEN = /"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*/g;
const KEPT_NUMBER = /"\\u0000(-?\d[\d.eE+-]*)"/g;

/** Python tells 6000.0 from 6000, so a number that JavaScript would respell travels as marked text. */
function keepSpelling(token: string): string {
  return token.startsWith('"') || String(Number(token)) === token ? token : `"\\u0000${token}"`;
}

/** Undefined where the text is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Undefined for text that is no JSON object. Write the result back with `jsonObjectText`. */
export function parseJsonObject(text: string | undefined): JsonObject | undefined {
  return text?.trimStart().startsWith("{")
    ? (parseJson(text.replace(TOKEN, keepSpelling)) as JsonObject | undefined)
    : undefined;
}

export function jsonObjectText(value: JsonObject, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(KEPT_NUMBER, "$1");
}
