import type { Command, SyntaxNode, Word } from "unbash";
import { commandName, DECLARATIONS, someNode } from "./edits.ts";
import { assignedIn, contains, readsInput } from "./flow.ts";

export const ROUNDED = "it computes a number beyond 2^53, which the sandboxed shell would round";

const EACH_WORD = "an edit of each word of a list";
const UNSOUND_OPERATORS = ["|", "&", "^", "~", "|=", "&=", "^=", "<<=", ">>="];
const LEADING_ZERO = /=["']?0\d+["']?$|printf ["']?%0\d/;

/** Names a construct that just-bash evaluates wrongly, and for which there is no rewrite. */
export function unsoundConstruct(node: SyntaxNode): string | undefined {
  switch (node.type) {
    case "Coproc":
    case "Select":
      return node.type.toLowerCase();
    case "ArithmeticBinary":
    case "ArithmeticUnary":
      return UNSOUND_OPERATORS.includes(node.operator) ? `the bit operator ${node.operator}` : undefined;
    case "ArithmeticWord":
      return /^\$?\{?S?RANDOM\b/.test(node.value) ? "RANDOM" : undefined;
    case "SimpleExpansion":
    case "ParameterExpansion":
      if (/^\$\{(\w+\[)?(@\]?[,^]|\*\]?[/#%,^])/.test(node.text)) return EACH_WORD;
      return /^\$\{?(S?RANDOM|EPOCH\w+)\b/.exec(node.text)?.[1];
    case "CommandExpansion":
      return node.script?.source === undefined ? undefined : "an escape within backticks";
    case "Default":
      if (/\$@|\[@\]/.test(node.operand.text)) return "a list in a default value";
      return hasLiteral(node.operand, /(?<!\\)\{/) ? "a brace in a default value" : undefined;
    case "HereDoc":
      return someNode(node, (each) => each.type === "Default" && each.operand.text.includes("'"))
        ? "a quoted default in a here-document"
        : undefined;
    case "Transform":
      return `the transformation @${node.operand.text}`;
    case "Replace":
      return hasLiteral(node.replacement, /[&\\]/) ? "& or a backslash in a replacement" : undefined;
    case "Assignment":
      return node.value.type !== "ArrayValue" && /\[@\][/#%]/.test(node.text) ? EACH_WORD : undefined;
    case "ArrayValue":
      return quotedDefault(node.elements);
    case "Command":
      return unsoundCommand(node) ?? quotedDefault(node.args);
    default:
      return undefined;
  }
}

function hasLiteral({ parts, text }: Word, pattern: RegExp): boolean {
  return parts
    ? parts.some((part) => /Literal|Brace|Glob/.test(part.type) && pattern.test(part.text))
    : pattern.test(text);
}

/** In `${a:-"b"}` the quotes would also keep the value of `a` from being split. */
function quotedDefault(words: readonly SyntaxNode[]): string | undefined {
  const parts = words.flatMap((word) => (word.type === "Word" ? (word.parts ?? []) : []));
  const isQuoted = parts.some(
    ({ type, text }) => type === "ParameterExpansion" && /^\$\{[^:=+-]+:?[-=].*["']/.test(text),
  );
  return isQuoted ? "a quoted default in an unquoted word" : undefined;
}

function unsoundCommand(command: Command): string | undefined {
  const name = commandName(command) ?? "";
  if (name === "let") return /[<>]{2}|[|&^~]/.test(argumentsText(command)) ? "let with bits" : undefined;
  if (name === "export" && command.args.some(({ text }) => /^\w+\+=/.test(text))) return "export with +=";
  if (!DECLARATIONS.includes(name)) return undefined;
  if (command.args.some(({ text }) => /^\w+=["']\(/.test(text))) return `${name} with a text in brackets`;
  const option = command.args.find(({ text }) => /^[-+]\w*[nxul]/.test(text));
  return option ? `${name} ${option.text}` : undefined;
}

/** As `unsoundConstruct`, for uses that are wrong because of how the file sets a variable. */
export function unsoundVariables(nodes: SyntaxNode[]): (node: SyntaxNode) => string | undefined {
  const isMap = (command: Command): boolean =>
    DECLARATIONS.includes(commandName(command) ?? "") && command.args.some(({ text }) => /^-\w*A/.test(text));
  const maps = nodes.flatMap((node) => (node.type === "Command" && isMap(node) ? node.args : []));
  const mapNames = new Set(maps.map(({ text }) => text.split("=")[0]));
  const octals = new Set(
    nodes.flatMap((node) => (node.type === "Assignment" && LEADING_ZERO.test(node.text) ? node.name : [])),
  );
  // `local a` would not hide an array that the script has outside its functions.
  const functions = nodes.filter(({ type }) => type === "Function");
  const isGlobal = (node: SyntaxNode): boolean => !functions.some((each) => contains(each, node));
  const arrays = nodes.flatMap((node) =>
    node.type === "Assignment" && node.value.type === "ArrayValue" && isGlobal(node) ? node.name : [],
  );
  const exportsAll = nodes.some(
    (node) =>
      node.type === "Command" && commandName(node) === "set" && /(^| )-[a-z]*a|allexport/.test(argumentsText(node)),
  );
  return (node) => {
    if (node.type === "Command" && commandName(node) === "local") {
      const hides = node.args.some(({ text }) => arrays.includes(text.replace(/=.*/s, "")));
      return hides ? "a local variable named like a global array" : undefined;
    }
    if (exportsAll && setsIndirectly(node)) return "set -a with a variable that no assignment sets";
    if (node.type === "ArithmeticWord")
      return octals.has(node.value.replace(/[${}]/g, "")) ? "a leading zero in arithmetic" : undefined;
    if (node.type !== "ParameterExpansion" || node.prefix === "#" || !mapNames.has(node.parameter)) return undefined;
    return /^[@*]$/.test(node.index?.text ?? "") ? "the order of an associative array" : undefined;
  };
}

function setsIndirectly(node: SyntaxNode): boolean {
  if (node.type === "Command")
    return readsInput(node) || commandName(node) === "declare" || node.args[0]?.text === "-v";
  if (node.type === "Default") return node.operator.endsWith("=");
  return node.type === "For" || (node.type === "ArithmeticCommand" && assignedIn(node.body).length > 0);
}

function argumentsText(command: Command): string {
  return command.args.map((arg) => arg.text).join(" ");
}
