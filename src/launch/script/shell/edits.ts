import { forEachChild, type SyntaxNode } from "unbash";

interface Span {
  pos: number;
  end: number;
}

/** Changes to a text by position. Those at one position apply in the order given. */
export class Edits {
  readonly source: string;
  private readonly changes: (Span & { text: string })[] = [];

  constructor(source: string) {
    this.source = source;
  }

  insert(at: number, text: string): void {
    this.changes.push({ pos: at, end: at, text });
  }

  insertFirst(at: number, text: string): void {
    this.changes.unshift({ pos: at, end: at, text });
  }

  replace({ pos, end }: Span, text: string): void {
    this.changes.push({ pos, end, text });
  }

  textOf({ pos, end }: Span): string {
    return this.source.slice(pos, end);
  }

  apply(): string {
    let result = "";
    let done = 0;
    for (const { pos, end, text } of this.changes.sort((a, b) => a.pos - b.pos)) {
      result += this.source.slice(done, pos) + text;
      done = Math.max(done, end);
    }
    return result + this.source.slice(done);
  }
}

/** Whether the node or one below it passes the test. */
export function someNode(node: SyntaxNode, test: (node: SyntaxNode) => boolean): boolean {
  let found = test(node);
  forEachChild(node, (child) => {
    found ||= someNode(child, test);
  });
  return found;
}

/** The node and all below it, parents first. */
export function nodesOf(node: SyntaxNode, into: SyntaxNode[] = []): SyntaxNode[] {
  into.push(node);
  forEachChild(node, (child) => nodesOf(child, into));
  return into;
}

export const DECLARATIONS = ["local", "declare", "typeset", "readonly"];

/** The name of a command, where it is written out and not computed. */
export function commandName(node: SyntaxNode): string | undefined {
  return node.type === "Command" && node.name && /^[\w.:[+-]+$/.test(node.name.text) ? node.name.text : undefined;
}

export function functionNames(nodes: SyntaxNode[]): Set<string> {
  return new Set(nodes.flatMap((node) => (node.type === "Function" ? node.name.text : [])));
}
