import { splitAtPlaceholders } from "./placeholders.ts";
import { isPrintable, replaceUnprintable } from "./plain-text.ts";

const BARE = /^[A-Za-z0-9_@%+=:,./-]+$/;

/** One shell word, on one line, that gives back exactly this text. */
export function quoteLiteral(text: string): string {
  if (BARE.test(text)) return text;
  if (isPrintable(text)) return `'${text.replaceAll("'", `'\\''`)}'`;
  return `$'${replaceUnprintable(text.replace(/['\\]/g, "\\$&"), escapeBytes)}'`;
}

function escapeBytes(character: string): string {
  if (character === "\n") return "\\n";
  return Array.from(new TextEncoder().encode(character), (byte) => `\\x${byte.toString(16).padStart(2, "0")}`).join("");
}

/** One shell word in which placeholders expand and everything else stays text. */
export function quoteWord(text: string): string {
  const parts = splitAtPlaceholders(text);
  if (parts.length === 1) return quoteLiteral(text);
  const isPlain = parts.every((part, index) => index % 2 === 1 || part === "" || BARE.test(part));
  if (isPlain) return `"${text}"`;
  return parts.map((part, index) => (index % 2 === 1 ? `"${part}"` : part && quoteLiteral(part))).join("");
}

/** The `cmd` of a process, from its program and positional arguments. */
export function commandText(words: readonly string[]): string {
  return words.map(quoteWord).join(" ");
}

const WORD = /(?:[^\s'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+/gs;
const LITERAL_PART = /[\w@%+=:,./-]|'([^']*)'|"([^"$`\\]*)"|\\(.)/gs;

/** Shell text in one spelling, for comparing: each word in which nothing expands is quoted as `quoteLiteral` does. */
export function evenlyQuoted(line: string): string {
  if (line.startsWith("#")) return line;
  return line.replace(WORD, (word) => {
    if (word.replace(LITERAL_PART, "") !== "") return word;
    return quoteLiteral(
      word.replace(LITERAL_PART, (part, single, double, escaped) => single ?? double ?? escaped ?? part),
    );
  });
}
