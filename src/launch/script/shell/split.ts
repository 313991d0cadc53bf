import { remember } from "../../../model/collections.ts";
import { commandName, someNode } from "./edits.ts";
import { parseShell } from "./rewrite.ts";

/** The one input that differs between the points of a row. */
export const CONCURRENCY = "CONC";

/** Only checks that its arguments name variables which are set. */
const PRESENCE_CHECK = "check_env_vars";

const splits = new Map<string, [string, string]>();

/** Splits a script before the first statement that names the concurrency: the head is the same for a whole row. */
export function splitAtConcurrency(source: string, path: string): [head: string, tail: string] {
  return remember(splits, source, () => split(source, path));
}

function split(source: string, path: string): [string, string] {
  const mention = new RegExp(`\\b${CONCURRENCY}\\b`);
  const { commands } = parseShell(source, path);
  const first = commands.findIndex(
    ({ command }) =>
      commandName(command) !== PRESENCE_CHECK &&
      someNode(command, (node) =>
        mention.test(("text" in node && node.text) || (node.type === "ArithmeticWord" && node.value) || ""),
      ),
  );
  // Only the start of a line is sure to lie outside a here-document.
  const start = commands
    .slice(0, first + 1)
    .findLast(({ pos }) => /(^|\n)[ \t]*$/.test(source.slice(Math.max(pos - 80, 0), pos)));
  const at = first < 0 ? source.length : (start?.pos ?? 0);
  return [source.slice(0, at), source.slice(at)];
}
