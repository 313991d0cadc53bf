import { forEachChild, type Statement, type SyntaxNode, type While } from "unbash";
import { quoteLiteral } from "../../../model/shell-quote.ts";
import { commandName, Edits, functionNames, nodesOf, someNode } from "./edits.ts";
import { bridgeGap, mayExport } from "./gaps.ts";
import { hoist, isSubstitution } from "./hoist.ts";
import { parseShell } from "./outline.ts";
import { comparesValues, ProbeSites, type StatusUse } from "./probe-sites.ts";
import { takeShortcut } from "./shortcuts.ts";
import { readsStatus } from "./status.ts";
import { unsoundConstruct, unsoundVariables } from "./unsound.ts";

type Test = StatusUse | "returned";

interface NodeContext {
  statement?: Statement;
  /** Within arithmetic, an index or a slice. */
  computed?: boolean;
  /** Within a command whose status is used. */
  tested: boolean;
  /** Within the arguments of `echo`. */
  printed: boolean;
}

export interface Rewritten {
  text: string;
  /** The names of the commands that it may run. */
  commands: Set<string>;
}

/** Turns bash into text that just-bash evaluates faithfully, or that refuses once it reaches what it cannot. */
export function rewrite(source: string, path: string): Rewritten {
  const script = parseShell(source, path);
  const hoisted = hoist(source, script);
  if (hoisted !== source) return rewrite(hoisted, path);
  const nodes = nodesOf(script);
  const unsoundUse = unsoundVariables(nodes);
  const functions = functionNames(nodes);
  const stages = new Set<SyntaxNode>(
    nodes
      .flatMap((node) => (node.type === "Pipeline" && node.commands.length > 1 ? node.commands : []))
      .filter((stage) => stage.type !== "Command" || functions.has(commandName(stage) ?? "")),
  );
  const usesStatus = readsStatus(nodes, source);
  const edits = new Edits(source);
  const sites = new ProbeSites(nodes, edits, path);
  const commands = new Set<string>();
  const tested = new Map<SyntaxNode, Test>();

  function visit(node: SyntaxNode, outer: NodeContext): void {
    const unsound =
      outer.computed && isSubstitution(node)
        ? "a command within arithmetic"
        : (unsoundConstruct(node) ?? unsoundUse(node));
    if (unsound) {
      const reason = `${path} uses ${unsound}, which the sandboxed shell cannot evaluate as bash would`;
      edits.insertFirst(outer.statement?.pos ?? 0, `/bin/__refuse ${quoteLiteral(reason)}; `);
      return;
    }
    commands.add(commandName(node) ?? ":");
    findTests(node, tested);
    for (const command of readByNext(node, usesStatus)) if (!tested.has(command)) tested.set(command, "status");
    const test = tested.get(node);
    const closeTest = test && test !== "returned" ? sites.condition(node, test) : "";
    const isStage = stages.has(node) && mayExport(node);
    if (isStage) edits.insert(node.pos, "( ");
    const closeArithmetic = outer.computed ? "" : sites.arithmetic(node);
    const closeGap = bridgeGap(node, edits, path, outer.statement?.background && outer.statement.command === node);
    const isDone = takeShortcut(node, edits) || typeof closeGap === "object";
    const closeInside = openInside(node, outer);
    const place = placeWithin(node, test && test !== "ignored" ? { ...outer, tested: true } : outer);
    if (!isDone)
      forEachChild(node, (child) => visit(child, isComputed(child, node) ? { ...place, computed: true } : place));
    closeInside?.();
    if (typeof closeGap === "string") edits.insert(node.end, closeGap);
    edits.insert(node.end, closeArithmetic + (isStage ? " )" : "") + closeTest);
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

  visit(script, { printed: false, tested: false });
  return { text: edits.apply(), commands };
}

function placeWithin(node: SyntaxNode, outer: NodeContext): NodeContext {
  if (node.type === "Statement") return { statement: node, printed: false, tested: false };
  return commandName(node) === "echo" ? { ...outer, printed: true } : outer;
}

function isComputed(child: SyntaxNode, parent: SyntaxNode): boolean {
  if (parent.type === "ParameterExpansion" || parent.type === "Assignment") return child === parent.index;
  return parent.type === "Slice" || (parent.type.startsWith("Arithmetic") && child.type !== "CompoundList");
}

/** The commands of a list whose status the next statement reads. */
function readByNext(node: SyntaxNode, usesStatus: (statement?: Statement) => boolean): SyntaxNode[] {
  if (node.type !== "Script" && node.type !== "CompoundList") return [];
  return node.commands
    .filter(({ background }, index) => !background && usesStatus(node.commands[index + 1]))
    .map(({ command }) => (command.type === "AndOr" ? (command.commands.at(-1) ?? command) : command));
}

/** Whether a loop runs up to a bound. Any other that asks the host only waits for it. */
function counts(loop: While): boolean {
  return someNode(loop.clause, comparesValues) && !someNode(loop, (each) => commandName(each) === "sleep");
}

/** Notes which of the commands below a node have their status tested, and how. */
function findTests(node: SyntaxNode, tested: Map<SyntaxNode, Test>): void {
  if (node.type === "If" || node.type === "Elif" || node.type === "While") {
    const last = node.clause.commands.at(-1)?.command;
    const kind = node.type === "While" && !counts(node) ? node.kind : "if";
    if (last) tested.set(last.type === "AndOr" && kind === "if" ? (last.commands.at(-1) ?? last) : last, kind);
  } else if (node.type === "Function" && node.body.type === "BraceGroup") {
    // An assignment that ends a function passes on the status of its substitution.
    const last = node.body.body.commands.at(-1)?.command;
    if (last?.type === "Command" && !last.name) tested.set(last, "returned");
    else if (last && !["If", "AndOr", "Case", "For", "While"].includes(last.type) && someNode(last, comparesValues))
      tested.set(last, "status");
  } else if (node.type === "AndOr") {
    for (const [index, operator] of node.operators.entries()) {
      const [command, next] = node.commands.slice(index);
      const isIgnored = operator === "||" && next && ["true", ":"].includes(commandName(next) ?? "");
      if (command) tested.set(command, isIgnored ? "ignored" : "if");
    }
  }
}
