/** The docs are built as MDX and served inside HTML, so nothing may look like a tag or a line break to them. */
function scalarText(value: unknown): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(/[<\u2028\u2029]/g, escaped);
}

function isScalar(value: unknown): boolean {
  return typeof value !== "object" || value === null;
}

function membersOf(value: unknown, indent: string): string[] {
  if (Array.isArray(value)) return value.map((item) => jsonText(item, indent));
  const fields = Object.entries(value as object).filter(([, each]) => each !== undefined);
  return fields.map(([key, each]) => `${scalarText(key)}: ${jsonText(each, indent)}`);
}

/** JSON as the cookbook lays it out: indented by one space, with each list of scalars on one line. */
export function jsonText(value: unknown, indent = ""): string {
  if (isScalar(value)) return scalarText(value);
  const inner = `${indent} `;
  const members = membersOf(value, inner);
  const [open, close] = Array.isArray(value) ? "[]" : "{}";
  const isOneLine = Array.isArray(value) ? value.every(isScalar) : members.length === 0;
  if (isOneLine) return `${open}${members.join(", ")}${close}`;
  return `${open}\n${inner}${members.join(`,\n${inner}`)}\n${indent}${close}`;
}
