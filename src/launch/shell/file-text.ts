import type { LaunchFile } from "../../model/launch.ts";
import { splitAtPlaceholders } from "../../model/placeholders.ts";
import { isPrintable } from "../../model/plain-text.ts";
import { quoteLiteral, quoteWord } from "../../model/shell-quote.ts";

/** Shell that writes the file. Its placeholders expand; any other `$`, such as nginx's own, stays text. */
export function fileText({ name, content }: LaunchFile): string {
  const target = quoteLiteral(name);
  const folder = name.slice(0, Math.max(name.lastIndexOf("/"), 0));
  const prefix = folder && `mkdir -p -- ${quoteLiteral(folder)} && `;
  if (!isPrintable(content.replace(/[\n\t]/g, ""))) return `${prefix}printf %s ${quoteWord(content)} > ${target}`;

  const body = content.endsWith("\n") ? content : `${content}\n`;
  const end = delimiterFor(body);
  const parts = splitAtPlaceholders(body);
  if (parts.length === 1) return `${prefix}cat > ${target} <<'${end}'\n${body}${end}`;
  const escaped = parts.map((part, index) => (index % 2 === 1 ? part : part.replace(/[\\$`]/g, "\\$&")));
  return `${prefix}cat > ${target} <<${end}\n${escaped.join("")}${end}`;
}

/** Bash can also end a here-document at a line that merely starts with the delimiter, so it occurs nowhere. */
export function delimiterFor(body: string): string {
  let suffix = 0;
  while (body.includes(`EOF${suffix || ""}`)) suffix++;
  return `EOF${suffix || ""}`;
}
