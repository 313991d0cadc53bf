import type { ArithmeticBinary, Command, ParameterExpansionPart, SyntaxNode, Word } from "unbash";
import { commandName, type Edits, someNode } from "./edits.ts";
import { assignedIn, contains, HOST_VARIABLE, readsInput } from "./flow.ts";
import { EMULATED } from "./prelude.ts";
import { UNKNOWN } from "./probes.ts";

/** What to do around a node's children: text that closes it, or that they are already dealt with. */
type Closing = string | { done: true } | undefined;

export const ROUNDED = "it computes a number beyond 2^53, which the sandboxed shell would round";

const DONE = { done: true } as const;
const DECLARATIONS = ["local", "declare", "typeset", "readonly"];
const EACH_WORD = "an edit of each word of a list";
const UNSOUND_OPERATORS = ["|", "&", "^", "~", "|=", "&=", "^=", "<<=", ">>="];
const LEADING_ZERO = /=["']?0\d+["']?$|printf ["']?%0\d/;

/** The variable that stands for `BASH_SOURCE` in one file. */
export function sourceVariable(path: string): string {
  return `__source_${path.replace(/\W/g, "_")}`;
}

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

export function isHostVariable(node: SyntaxNode): boolean {
  if (node.type === "SimpleExpansion") return HOST_VARIABLE.test(node.text.slice(1));
  return node.type === "ParameterExpansion" && HOST_VARIABLE.test(node.parameter);
}

/** In a substitution or a pipeline, just-bash exports and unsets names for the shell around it. A subshell does not. */
export function mayExport(node: SyntaxNode): boolean {
  return someNode(
    node,
    (each) => each.type === "Command" && !!each.name && !EMULATED.includes(commandName(each) ?? ""),
  );
}

/** Rewrites a construct that just-bash gets wrong into one that it gets right. */
export function bridgeGap(node: SyntaxNode, edits: Edits, path: string, inBackground = false): Closing {
  if (isHostVariable(node)) {
    edits.replace(node, UNKNOWN);
    return DONE;
  }
  switch (node.type) {
    case "For":
      if (!node.wordlist) edits.insert(node.name.end, ' in "$@"');
      return undefined;
    case "Command":
      return bridgeCommand(node, edits, inBackground);
    case "ArrayValue":
      // An unquoted `k=v` would be dropped.
      for (const element of node.elements) if (/^\w+(\[.*\])?\+?=/.test(element.text)) edits.insert(element.pos, '""');
      return undefined;
    case "SimpleExpansion":
      if (node.text === "$BASH_SOURCE") edits.replace(node, `$${sourceVariable(path)}`);
      if (node.text === "$!") edits.replace(node, "$((__pid))");
      return undefined;
    case "ParameterExpansion":
      return bridgeExpansion(node, edits, path);
    case "Word":
      return bridgeGuardedArray(node, edits);
    case "ArithmeticCommand":
      // `(( !a ))` and `(( a - 1 ))` would be taken for commands in two subshells.
      if (node.expression) edits.insert(node.pos + "((".length, "0,");
      return undefined;
    case "ArithmeticGroup":
      // Two opening brackets in a row would be taken for another expression.
      edits.insert(node.pos, " ");
      return " ";
    case "ArithmeticBinary":
      return node.operator === "/" || node.operator === "%" ? guardDividend(node, edits) : bridgeShift(node, edits);
    default:
      return undefined;
  }
}

function argumentsText(command: Command): string {
  return command.args.map((arg) => arg.text).join(" ");
}

function bridgeCommand(command: Command, edits: Edits, inBackground: boolean): Closing {
  const [first] = command.args;
  const name = commandName(command);
  if (!command.name) return undefined;
  if (name === undefined) {
    // A computed command word is not split into a program and its arguments.
    edits.insert(command.name.pos, inBackground ? "/bin/__run " : "__call ");
  } else if (name === "source" || name === ".") {
    if (first) edits.insert(first.pos, '"$(/bin/__load ');
    if (first) edits.insert(first.end, ')"');
  } else if (name === "eval" && first) {
    edits.insert(first.pos, '"$(/bin/__rewrite ');
    edits.insert(command.args.at(-1)?.end ?? command.end, ')"');
  } else if (name === "exec" && first) {
    edits.replace(command.name, "__exec");
  } else if (name === "command" && first) {
    edits.replace(command.name, /^-[vV]$/.test(first.text) ? "/bin/__which" : "__command");
  } else if (name === "set") {
    // Traces would bury the script's own error messages.
    if (first && /^-[a-z]*x/.test(first.text)) edits.replace(first, first.text.replace("x", "").replace(/^-$/, "+x"));
  } else if (name === "[" || name === "test") {
    bridgeNumberTest(command, edits);
  } else if (DECLARATIONS.includes(name)) {
    return bridgeDeclaration(command, name, edits);
  }
  return undefined;
}

/** An empty operand would count as 0, so it becomes a dot, which fails as any word does. */
function bridgeNumberTest({ name: bracket, args }: Command, edits: Edits): void {
  const [left = "", operator = "", right = ""] = args.map(({ text }) => text);
  if (
    bracket &&
    /^-(eq|ne|[lg][te])$/.test(operator) &&
    ![left, right].every((word) => /^(\d+|"?\$\{?[\w?#]+\}?"?)$/.test(word))
  ) {
    edits.insert(bracket.pos, "__compare ");
  }
  for (const [index, operand] of args.entries()) {
    const name = /^"\$\{?(\w+)\}?"$/.exec(operand.text)?.[1];
    const isCompared = [index - 1, index + 1].some((at) => /^-(eq|ne|[lg][te])$/.test(args[at]?.text ?? ""));
    if (name && isCompared && !name.startsWith("BASH_")) edits.replace(operand, `"\${${name}:-\${${name}}.}"`);
  }
}

/** `local a=("$@")` would join the elements, which a plain assignment does not. */
function bridgeDeclaration(command: Command, name: string, edits: Edits): Closing {
  const arrays = command.args.filter((arg) => arg.type === "Assignment" && arg.value.type === "ArrayValue");
  if (arrays.length === 0) return undefined;
  const options = command.args.filter((arg) => arg.text.startsWith("-"));
  const flags = options.map((option) => `${option.text.replace("r", "").replace(/^-$/, "--")} `).join("");
  const keyword = name === "readonly" ? "declare -g" : name;
  edits.replace({ pos: command.pos, end: options.at(-1)?.end ?? command.name?.end ?? command.pos }, "{ :");
  for (const arg of command.args.slice(options.length)) {
    const apart = arg.type === "Assignment" && arrays.includes(arg) ? `${arg.name}; ` : "";
    edits.insert(arg.pos, `; ${keyword} ${flags}${apart}`);
  }
  return "; }";
}

function bridgeExpansion(node: ParameterExpansionPart, edits: Edits, path: string): Closing {
  if (node.parameter !== "BASH_SOURCE") return undefined;
  edits.replace({ pos: node.parameterPos, end: node.parameterEnd }, sourceVariable(path));
  return undefined;
}

/** `${a[@]+"${a[@]}"}` would become one word. */
function bridgeGuardedArray(word: Word, edits: Edits): Closing {
  const name = /^"?\$\{(\w+)\[@\]:?\+"?\$\{\1\[@\]\}"?\}"?$/.exec(word.text)?.[1];
  if (!name) return undefined;
  const expansion = `\${${name}[@]}`;
  edits.replace(word, word.text.includes('"') ? `"${expansion}"` : expansion);
  return DONE;
}

/** A division would hide that a number beyond 2^53 was rounded. This factor is 1, or fails with a negative exponent. */
function guardDividend({ left }: ArithmeticBinary, edits: Edits): Closing {
  const dividend = edits.textOf(left);
  const canRepeat = !/[<>=]|\$\(|\+\+|--/.test(dividend);
  if (canRepeat) edits.insert(left.end, ` * 2**(0 - ( ( ${dividend.replaceAll("(", " (")} ) / (2**53 - 1) != 0) )`);
  return undefined;
}

/** Shifts are 32 bits wide, so they become a product, or a quotient that rounds down. */
function bridgeShift(node: ArithmeticBinary, edits: Edits): Closing {
  if (node.operator !== "<<" && node.operator !== ">>") return undefined;
  const [value, power] = [`__value${node.left.end}`, `__power${node.left.end}`];
  const isLeft = node.operator === "<<";
  edits.insert(node.pos, isLeft ? " ( (" : ` ( ${value} = (`);
  edits.replace({ pos: node.left.end, end: node.right.pos }, isLeft ? ")*2**(" : `), ${power} = 2**(`);
  return isLeft ? ") ) " : `), ${value} / ${power} - (${value} % ${power} < 0) ) `;
}
