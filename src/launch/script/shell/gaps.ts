import type { ArithmeticBinary, Command, ParameterExpansionPart, SyntaxNode, Word } from "unbash";
import { commandName, DECLARATIONS, type Edits, someNode } from "./edits.ts";
import { HOST_VARIABLE } from "./flow.ts";
import { EMULATED } from "./prelude.ts";
import { UNKNOWN } from "./probes.ts";

/** What to do around a node's children: text that closes it, or that they are already dealt with. */
type Closing = string | { done: true } | undefined;

const DONE = { done: true } as const;

/** The variable that stands for `BASH_SOURCE` in one file. */
export function sourceVariable(path: string): string {
  return `__source_${path.replace(/\W/g, "_")}`;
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
