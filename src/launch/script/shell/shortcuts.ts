import type { Command, SyntaxNode } from "unbash";
import { commandName, type Edits } from "./edits.ts";
import { BUILTINS } from "./prelude.ts";

const LITERAL = /^(?!\w+\+?=|.*\.\.)[\w./:=+-]+$/;
const VARIABLE = /^"\$(?:([A-Za-z_]\w*)|\{([A-Za-z_]\w*)\})"$/;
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

/** `a "$b" c` becomes `{a,"$b",c}""`, where the quotes keep empty items. */
function joinWords(words: readonly SyntaxNode[], edits: Edits): void {
  const isSimple = (word?: SyntaxNode): boolean =>
    word?.type === "Word" && (LITERAL.test(word.text) || (VARIABLE.test(word.text) && !word.text.includes("BASH_")));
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
  if (words.length !== 3) return undefined;
  if (/^(==?|!=)$/.test(operator)) return QUOTED.test(left) && QUOTED.test(right) ? words.join(" ") : undefined;
  if (!/^-(eq|ne|[lg][te])$/.test(operator)) return undefined;

  // `[` fails for what is not an integer, where `[[` would take it for 0.
  const guards: string[] = [];
  for (const operand of [left, right]) {
    const [, bare, braced] = VARIABLE.exec(operand) ?? [];
    if (bare ?? braced) guards.push(`${operand} == "$((${bare ?? braced}))"`);
    else if (!/^(0|[1-9]\d*)$/.test(operand)) return undefined;
  }
  return [...guards, words.join(" ")].join(" && ");
}
