import type { Statement, SyntaxNode } from "unbash";
import { commandName } from "./edits.ts";

/** Gives a test of whether a statement may read the status of the one before it, itself or through a function. */
export function readsStatus(nodes: SyntaxNode[], source: string): (statement?: Statement) => boolean {
  const namesStatus = (node: SyntaxNode): boolean => /\$\{?\?/.test(source.slice(node.pos, headEnd(node)));
  const readers = nodes.flatMap((node) => (node.type === "Function" && namesStatus(node.body) ? node.name.text : []));
  return (statement) =>
    !!statement && (namesStatus(statement.command) || readers.includes(commandName(statement.command) ?? ""));
}

/** Where the part of a command ends that runs before any other command does. */
function headEnd(node: SyntaxNode): number {
  if (node.type === "Function") return node.pos;
  if (node.type === "Case") return node.word.end;
  if (node.type === "For") return node.body.pos;
  const list =
    "clause" in node ? node.clause : node.type === "BraceGroup" || node.type === "Subshell" ? node.body : undefined;
  return list?.commands[0] ? headEnd(list.commands[0].command) : node.end;
}
