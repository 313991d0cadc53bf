import type { Command, Statement, SyntaxNode } from "unbash";
import type { ScriptRules } from "../../../model/pipeline/scripts.ts";
import { commandName, Edits, nodesOf, someNode } from "./edits.ts";
import { parseShell } from "./outline.ts";
import { UNKNOWN } from "./probes.ts";
import { readsStatus } from "./status.ts";

const PRINTERS = ["echo", "printf", "env", "grep", "sort", "tee"];
const LOG_FILE = /(?:_command\.txt|\.log|_LOG\}?|\/dev\/null)"?$/;

/**
 * The script without the statements that only print or log, and with runs of literal exports joined.
 * The shell takes about as long for one of those as for one that matters.
 */
export function trim(source: string, path: string, rules: ScriptRules): string {
  const script = parseShell(source, path);
  const redirectsItself = (node: SyntaxNode): boolean =>
    commandName(node) === "exec" &&
    (node as Command).redirects.some(({ descriptor }) => !descriptor || /^1\b/.test(source.slice(descriptor.pos)));
  if (someNode(script, redirectsItself)) return source;

  const skipped = Object.keys(rules.harness).filter((name) => rules.harness[name] === "");
  const idle = new Set(["trap", "true", ...PRINTERS, ...rules.readOnly, ...skipped]);
  const nodes = nodesOf(script);
  const usesStatus = readsStatus(nodes, source);
  const definitions = nodes.filter((node) => node.type === "Function");
  for (const { name } of definitions) if (!skipped.includes(name.text)) idle.delete(name.text);
  for (const { name } of definitions) {
    if (
      definitions.every(
        (each) => each.name.text !== name.text || (isIdle(each.body, idle) && logsOf(each.body).length === 0),
      )
    )
      idle.add(name.text);
  }

  const edits = new Edits(source);
  function trimList(statements: readonly Statement[], isTop: boolean, isStatusUsed = false): void {
    // What is said before an exit is the reason for it.
    if (statements.some(({ command }) => commandName(command) === "exit") && !isTop) return;
    for (const [index, statement] of statements.entries()) {
      const { command, background } = statement;
      const previous = statements[index - 1];
      if (background || commandName(statements[index + 1]?.command ?? command) === "exit") continue;
      const next = statements[index + 1];
      const matters = next ? usesStatus(next) : isStatusUsed;
      if (!matters && isIdle(command, idle)) {
        // A log that is read back gives the marker, and so counts as unknown.
        const marks = logsOf(command).map((log) => `echo ${UNKNOWN} >> ${log}`);
        const canVanish = (isTop || index > 0) && /^[ \t]*[\n#]/.test(source.slice(command.end, command.end + 80));
        edits.replace(command, marks.length > 0 ? `${marks.join(" && ")} && :` : canVanish ? "" : ":");
      } else if (command.type === "Command" && ignoresArguments(command, rules)) {
        edits.replace(command, command.name?.text ?? ":");
      } else if (previous && isLiteralExport(previous) && isLiteralExport(statement)) {
        edits.replace({ pos: previous.command.end, end: command.pos + "export".length }, "");
      } else for (const body of branchesOf(command)) trimList(body.commands, false, matters);
    }
  }
  trimList(script.commands, true);
  return edits.apply();
}

function logsOf(statement: SyntaxNode): string[] {
  const files = nodesOf(statement).flatMap((node) => {
    if (node.type === "Redirect") return node.operator.includes(">") ? (node.target ?? []) : [];
    return node.type === "Command" && commandName(node) === "tee" ? node.args : [];
  });
  return files.map(({ text }) => text).filter((text) => LOG_FILE.test(text) && !text.includes("/dev/null"));
}

function ignoresArguments(command: Command, { harness }: ScriptRules): boolean {
  const name = commandName(command) ?? "";
  return Object.hasOwn(harness, name) && !harness[name]?.includes("$") && command.redirects.length === 0;
}

function branchesOf(node: SyntaxNode): { commands: readonly Statement[] }[] {
  if (node.type === "If")
    return [node.then, ...node.elif.map((branch) => branch.then), ...(node.else ? [node.else] : [])];
  if (node.type === "Case") return node.items.map(({ body }) => body);
  return node.type === "For" ? [node.body] : [];
}

function isLiteralExport({ command, background }: Statement): boolean {
  if (background || command.type !== "Command" || commandName(command) !== "export") return false;
  const { prefix, suffix } = command;
  return (
    prefix.length === 0 &&
    suffix.length > 0 &&
    suffix.every((arg) => arg.type === "Assignment" && !/[$`(]/.test(arg.text))
  );
}

function isIdle(statement: SyntaxNode, idle: Set<string>): boolean {
  if (!["Command", "Pipeline", "Redirected", "AndOr", "BraceGroup"].includes(statement.type)) return false;
  return nodesOf(statement).every((node) => {
    if (node.type === "Command") return isIdleCommand(node, idle);
    if (node.type === "Redirect")
      return node.operator === ">&" ? /^[12]$/.test(node.target?.text ?? "") : LOG_FILE.test(node.target?.text ?? "");
    if (node.type === "Default") return !/[=?]/.test(node.operator);
    if (node.type === "ArithmeticBinary" || node.type === "ArithmeticUnary") return !/=|\+\+|--/.test(node.operator);
    return !["HereDoc", "ArithmeticCommand", "For", "ArithmeticFor", "While", "Function"].includes(node.type);
  });
}

function isIdleCommand(command: Command, idle: Set<string>): boolean {
  const name = commandName(command) ?? "";
  const words = command.args.map(({ text }) => text);
  if (name === "set") return /^[-+]x$/.test(words.join(" "));
  if (command.prefix.length > 0) return false;
  if (name === "env") return words.length === 0;
  if (name === "printf") return !/^["']?(-v|\$)/.test(words[0] ?? "");
  if (name === "sort") return !words.some((word) => /^-(\w*|-)o/.test(word));
  if (name === "tee") return words.every((word) => word === "-a" || LOG_FILE.test(word));
  if (name === "curl") return /^-[fsS]+ "?http:\/\/(localhost|127\.0\.0\.1):\S+$/.test(words.join(" "));
  return idle.has(name);
}
