import { forEachChild, type ParsedScript, parse, type Statement, type SyntaxNode } from "unbash";
import { LaneError } from "../../../model/errors.ts";
import { quoteLiteral } from "../../../model/shell-quote.ts";
import { commandName, Edits } from "./edits.ts";
import { bridgeGap, unsoundConstruct } from "./gaps.ts";
import { ProbeSites } from "./probe-sites.ts";
import { takeShortcut } from "./shortcuts.ts";

type Test = Parameters<ProbeSites["condition"]>[1];

interface NodeContext {
  statement?: Statement;
  /** The variable that is being assigned. */
  variable?: string;
  /** Within the arguments of `echo`. */
  printed: boolean;
}

export interface Rewritten {
  text: string;
  /** The names of the commands that it may run. */
  commands: Set<string>;
}

export function parseShell(source: string, path: string): ParsedScript {
  const script = parse(source);
  const [error] = script.errors ?? [];
  if (!error) return script;
  const line = source.slice(0, error.pos).split("\n").length;
  throw new LaneError(`${path} is not valid bash: ${error.message} on line ${line}`);
}

/** Turns bash into text that just-bash evaluates faithfully, or that refuses once it reaches what it cannot. */
export function rewrite(source: string, path: string, script = parseShell(source, path)): Rewritten {
  const edits = new Edits(source);
  const sites = new ProbeSites(script, edits, path);
  const commands = new Set<string>();
  const tested = new Map<SyntaxNode, Test>();

  function visit(node: SyntaxNode, outer: NodeContext): void {
    const unsound = unsoundConstruct(node);
    if (unsound) {
      const reason = `${path} uses ${unsound}, which the sandboxed shell cannot evaluate as bash would`;
      edits.insertFirst(outer.statement?.pos ?? 0, `/bin/__refuse ${quoteLiteral(reason)}; `);
      return;
    }
    commands.add(commandName(node) ?? ":");
    findTests(node, tested);
    const test = tested.get(node);
    const closeTest = test ? sites.condition(node, test) : "";
    const closeGap = bridgeGap(node, edits, path, outer.statement?.background && outer.statement.command === node);
    const isDone = takeShortcut(node, edits) || typeof closeGap === "object";
    const closeInside = openInside(node, outer);
    const place = placeWithin(node, outer);
    if (!isDone) forEachChild(node, (child) => visit(child, place));
    closeInside?.();
    if (typeof closeGap === "string") edits.insert(node.end, closeGap);
    if (closeTest) edits.insert(node.end, closeTest);
  }

  function openInside(node: SyntaxNode, place: NodeContext): (() => void) | undefined {
    if (node.type === "Statement" && node.background) {
      const { command } = node;
      if (command.type === "Command" && command.name && !commandName(command)) {
        edits.insert(node.pos, "__background=1 ");
        return () => edits.replace({ pos: command.end, end: node.end }, ";");
      }
      // `&` would run in the same shell.
      edits.insert(node.pos, "if ( __background=1; ");
      return () => edits.replace({ pos: node.command.end, end: node.end }, " ); then :; fi;");
    }
    if (node.type !== "CommandExpansion" && node.type !== "ProcessSubstitution") return undefined;
    if (node.type === "ProcessSubstitution" && node.operator === ">") return undefined;
    const start = node.pos + (node.text.startsWith("`") ? 1 : 2);
    if (node.text.startsWith("`")) edits.replace({ pos: node.pos, end: start }, "$( ");
    const closing = sites.capture(node, start, place);
    return () => edits.replace({ pos: node.end - 1, end: node.end }, `${closing})`);
  }

  visit(script, { printed: false });
  return { text: edits.apply(), commands };
}

function placeWithin(node: SyntaxNode, outer: NodeContext): NodeContext {
  if (node.type === "Statement") return { statement: node, printed: false };
  if (node.type === "Assignment") return { ...outer, variable: node.name };
  return commandName(node) === "echo" ? { ...outer, printed: true } : outer;
}

/** Notes which of the commands below a node have their status tested, and how. */
function findTests(node: SyntaxNode, tested: Map<SyntaxNode, Test>): void {
  if (node.type === "If" || node.type === "Elif" || node.type === "While") {
    const last = node.clause.commands.at(-1)?.command;
    const kind = node.type === "While" ? node.kind : "if";
    if (last) tested.set(last.type === "AndOr" && kind === "if" ? (last.commands.at(-1) ?? last) : last, kind);
  } else if (node.type === "AndOr") {
    for (const [index, operator] of node.operators.entries()) {
      const [command, next] = node.commands.slice(index);
      const isIgnored = operator === "||" && next && ["true", ":"].includes(commandName(next) ?? "");
      if (command) tested.set(command, isIgnored ? "ignored" : "if");
    }
  }
}
