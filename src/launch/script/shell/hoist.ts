import { forEachChild, type SyntaxNode } from "unbash";
import { Edits, someNode } from "./edits.ts";
import { assignedIn, readsInput } from "./flow.ts";

/**
 * Moves commands to where their output can be followed: out of arithmetic, where just-bash would run them in a shell
 * without the script's functions, and in place of a file that `read` takes. Gives the same text if there are none.
 */
export function hoist(source: string, script: SyntaxNode): string {
  const edits = new Edits(source);
  function visit(node: SyntaxNode): void {
    const isCommand = node.type === "ArithmeticCommand";
    const canMove = isCommand || (node.type === "ArithmeticExpansion" && !changesVariables(node.text));
    const inner = canMove ? substitutionsIn(node) : [];
    if (inner.length > 0) {
      const assignments = inner.map((each) => `__value${each.pos}=${edits.textOf(each)} || :; `).join("");
      edits.insert(node.pos, isCommand ? `{ ${assignments}` : `$( ${assignments}echo `);
      for (const each of inner) edits.replace(each, `\${__value${each.pos}}`);
      edits.insert(node.end, isCommand ? "; }" : " )");
      return;
    }
    if ((node.type === "Command" || node.type === "Redirected") && someNode(node, readsInput)) {
      for (const each of node.redirects) {
        if (each.operator !== "<" || !each.target || /^(<\(|\/dev\/null)/.test(each.target.text)) continue;
        edits.insert(each.target.pos, " <(cat ");
        edits.insert(each.target.end, ")");
      }
    }
    forEachChild(node, visit);
  }
  visit(script);
  return edits.apply();
}

export function changesVariables(arithmetic: string): boolean {
  return (
    assignedIn(arithmetic.replace(/\$\([^(][^)]*\)/g, "")).length > 0 ||
    /\w(\+\+|--)|(\+\+|--)\w+\s*[-+*/)]/.test(arithmetic)
  );
}

export function isSubstitution({ type }: SyntaxNode): boolean {
  return type === "CommandExpansion" || type === "ArithmeticCommandExpansion";
}

function substitutionsIn(node: SyntaxNode, into: SyntaxNode[] = []): SyntaxNode[] {
  if (isSubstitution(node)) into.push(node);
  else forEachChild(node, (child) => substitutionsIn(child, into));
  return into;
}
