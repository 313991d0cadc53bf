import type { SyntaxNode } from "unbash";
import { commandName, type Edits, functionNames, nodesOf } from "./edits.ts";

/** Variables that bash sets from its host, its version or its place in the script, and one that rewrites disturb. */
export const HOST_VARIABLE =
  /^(?:\$|_|HOSTNAME|HOSTTYPE|MACHTYPE|OSTYPE|SHELL|SHLVL|LINENO|E?UID|GROUPS|PPID|PIPESTATUS|BASH|BASHPID|BASH_(?:VERS\w+|SUBSHELL|LINENO|COMMAND))$/;

const ASSIGNED = /(\w+)\s*[-+*/%]?=(?!=)/g;

/** A place where values go into variables. `@` stands for every positional parameter. */
interface Binding {
  node: SyntaxNode;
  from: string[];
  to: string[];
}

/** Every word that may name a variable. One too many only costs a check at run time. */
export function namesIn(text: string): string[] {
  return [...(text.match(/[A-Za-z_]\w*/g) ?? []), ...(/\$\{?[1-9@*]/.test(text) ? ["@"] : [])];
}

export function assignedIn(arithmetic: string): string[] {
  return [...arithmetic.matchAll(ASSIGNED)].flatMap(([, name]) => name ?? []);
}

export function contains(outer: SyntaxNode, inner: SyntaxNode): boolean {
  return outer.pos <= inner.pos && inner.end <= outer.end;
}

/** Which variables of one file a value may end up in, whatever the order of its statements. */
export class Flow {
  private readonly bindings: Binding[] = [];

  constructor(nodes: SyntaxNode[], edits: Edits) {
    const functions = functionNames(nodes);
    for (const node of nodes) {
      const to = targetsOf(node, functions);
      const source = node.type === "For" ? (node.wordlist ?? []) : node.type === "Redirected" ? node.redirects : [node];
      if (to.length === 0) continue;
      for (const part of source) this.bindings.push({ node: part, from: namesIn(edits.textOf(part)), to });
    }
  }

  reachedFrom(sources: SyntaxNode[]): Set<string> {
    const direct = this.bindings.filter(({ node }) => sources.some((source) => contains(node, source)));
    const reached = new Set(direct.flatMap(({ to }) => to));
    for (const name of reached) {
      for (const { from, to } of this.bindings) if (from.includes(name)) for (const each of to) reached.add(each);
    }
    return reached;
  }
}

export function readsInput(node: SyntaxNode): boolean {
  return ["read", "mapfile", "readarray"].includes(commandName(node) ?? "");
}

function targetsOf(node: SyntaxNode, functions: Set<string>): string[] {
  if (node.type === "Assignment") return [node.name];
  if (node.type === "For") return [node.name.text];
  if (node.type === "ArithmeticCommand") return assignedIn(node.body);
  if (node.type === "TestBinary") return node.operator === "=~" ? ["BASH_REMATCH"] : [];
  if (node.type === "Redirected")
    return nodesOf(node)
      .filter(readsInput)
      .flatMap((each) => targetsOf(each, functions));
  if (node.type !== "Command") return [];
  const name = commandName(node) ?? "";
  const words = node.args.map(({ text }) => text);
  if (readsInput(node)) return [...words.filter((word) => /^[A-Za-z_]\w*$/.test(word)), "REPLY", "MAPFILE"];
  if (name === "let") return assignedIn(words.join(" "));
  if (name === "printf") return words[0] === "-v" ? words.slice(1, 2) : [];
  return name === "set" || functions.has(name) ? ["@"] : [];
}
