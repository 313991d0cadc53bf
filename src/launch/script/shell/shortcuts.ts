import type { Command, SyntaxNode } from "unbash";
import { commandName, type Edits } from "./edits.ts";
import { BUILTINS } from "./prelude.ts";

const LITERAL = /^(?!\w+\+?=|.*\.\.)[\w./:=+-]+$/;
const QUOTED = /^"(?:[\w./:-]|\$\w+|\$\{\w+(?::-[\w./-]*)?\})*"$|^[\w./:]+$/;

/**
 * Most of the shell's time goes into expanding the words of commands. These rewrites mean the same with fewer words.
 * Gives true if the node is rewritten whole.
 */
export function takeShortcut(node: SyntaxNode, edits: Edits): boolean {
  if (node.type === "ArrayValue") joinWords(node.elements, edits);
  if (node.type !== "Command") return false;
  if (!BUILTINS.includes(commandName(node) ?? "")) joinWords(node.suffix, edits);
  const test = commandName(node) === "[" ? asConditional(node) : undefined;
  if (test) edits.replace(node, `[[ ${test} ]]`);
  return test !== undefined;
}

/** `a b c` becomes `{a,b,c}""`. A variable cannot join, since a `~` at the start of its value would be expanded. */
function joinWords(words: readonly SyntaxNode[], edits: Edits): void {
  const isSimple = (word?: SyntaxNode): boolean => word?.type === "Word" && LITERAL.test(word.text);
  for (const [index, word] of words.entries()) {
    if (!isSimple(word)) continue;
    const next = words[index + 1];
    const continues = isSimple(words[index - 1]);
    if (next && isSimple(next)) {
      if (!continues) edits.insert(word.pos, "{");
      edits.replace({ pos: word.end, end: next.pos }, ",");
    } else if (continues) edits.insert(word.end, '}""');
  }
}

function asConditional({ prefix, suffix, args }: Command): string | undefined {
  const words = args.map(({ text }) => text);
  if (prefix.length > 0 || suffix.length > args.length || words.pop() !== "]") return undefined;
  if (/BASH_|RANDOM|EPOCH/.test(words.join(""))) return undefined;
  const [left = "", operator = "", right = ""] = words;
  if (words.length === 2) return /^-[nz]$/.test(left) && QUOTED.test(operator) ? words.join(" ") : undefined;
  // Not for numbers: `[` reads 08 as decimal and fails for a word, where `[[` does neither.
  const comparesText = words.length === 3 && /^(==?|!=)$/.test(operator);
  return comparesText && QUOTED.test(left) && QUOTED.test(right) ? words.join(" ") : undefined;
}
