import { type ParsedScript, parse } from "unbash";
import { LaneError } from "../../../model/errors.ts";
import { Edits, nodesOf } from "./edits.ts";

export function parseShell(source: string, path: string): ParsedScript {
  const script = parse(source);
  const [error] = script.errors ?? [];
  if (!error) return script;
  const line = source.slice(0, error.pos).split("\n").length;
  throw new LaneError(`${path} is not valid bash: ${error.message} on line ${line}`);
}

interface Definition {
  name: string;
  pos: number;
  end: number;
  text: string;
  words: Set<string>;
}

/** A file's top-level functions, and the code and words outside them. */
export interface ShellOutline {
  functions: Definition[];
  rest: string;
  words: Set<string>;
}

export function outlineOf(source: string, path: string): ShellOutline {
  const functions: Definition[] = [];
  const rest = new Edits(source);
  for (const { command, end } of parseShell(source, path).commands) {
    if (command.type !== "Function") continue;
    // A here-document's text may lie beyond the end of its function.
    const endsLine = /^[ \t]*(\n|$)/.test(source.slice(end, end + 80));
    const isOneLine = !rest.textOf(command).includes("\n");
    if (!endsLine || (isOneLine && nodesOf(command).some(({ type }) => type === "HereDoc"))) continue;
    functions.push({
      name: command.name.text,
      pos: command.pos,
      end,
      text: rest.textOf(command),
      words: wordsOf(rest.textOf(command.body)),
    });
    rest.replace(command, "");
  }
  const outside = rest.apply();
  return { functions, rest: outside, words: wordsOf(outside) };
}

export function wordsOf(code: string): Set<string> {
  const uncommented = code.replace(/^[ \t]*#.*$/gm, "");
  return new Set([...(uncommented.match(/\w+/g) ?? []), ...(uncommented.match(/[\w.:-]+/g) ?? [])]);
}

export function reachable(
  functions: Definition[],
  roots: Set<string>[],
  names = (words: Set<string>, name: string) => words.has(name),
): Definition[] {
  const kept = new Set<Definition>();
  for (const words of roots) {
    for (const each of functions) {
      if (kept.has(each) || !names(words, each.name)) continue;
      kept.add(each);
      roots.push(each.words);
    }
  }
  return [...kept];
}
