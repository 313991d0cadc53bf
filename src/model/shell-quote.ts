import { splitAtPlaceholders } from "./placeholders.ts";

const BARE = /^[A-Za-z0-9_@%+=:,./-]+$/;

/** One shell word that gives back exactly this text. */
export function quoteLiteral(text: string): string {
  return BARE.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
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
