import { posix } from "node:path";
import { parse, type StatementNode } from "just-bash";
import { remember } from "../../../model/collections.ts";
import { LaneError } from "../../../model/errors.ts";
import { quoteLiteral } from "../../../model/shell-quote.ts";
import { Edits, nodesOf } from "./edits.ts";
import { sourceVariable } from "./gaps.ts";
import { parseShell, type Rewritten, rewrite } from "./rewrite.ts";

/** A shell file, ready to run. */
export interface ShellFile extends Rewritten {
  /** Every word of its code. */
  words: Set<string>;
  /** The functions that it defines at its top level. */
  functions: string[];
  /** The functions that were left out because nothing names them. */
  pruned: Set<string>;
}

interface Definition {
  name: string;
  pos: number;
  end: number;
  words: Set<string>;
}

/** A file's top-level functions, and the words outside them. */
interface ShellFileOutline {
  functions: Definition[];
  words: Set<string>;
  /** By the names of the functions left out. */
  programs: Map<string, ShellFile>;
}

const MAX_OUTLINES = 64;
const parsed = new WeakMap<object, StatementNode[]>();
const outlines = new Map<string, ShellFileOutline>();

/**
 * Prepares a file once, however many points run it. Its harness functions are left out, and so are those that cannot
 * be reached from `callers`, the words of the files that ran before it.
 */
export function prepareFile(source: string, path: string, harness: string[], callers?: Set<string>[]): ShellFile {
  if (outlines.size > MAX_OUTLINES) outlines.clear();
  const outline = remember(outlines, `${path}\n${source}`, () => outlineOf(source, path));
  const own = outline.functions.filter(({ name }) => !harness.includes(name));
  const kept = callers ? reachable(own, [...callers, outline.words]) : own;
  const dropped = outline.functions.filter((each) => !kept.includes(each));
  return remember(outline.programs, dropped.map(({ name }) => name).join(" "), () => {
    const edits = new Edits(source);
    for (const each of dropped) edits.replace(each, "");
    const { text, commands } = rewrite(edits.apply(), path);
    return {
      text: `${sourceVariable(path)}=(${quoteLiteral(path)} "$0")\n${text}`,
      commands,
      functions: kept.map(({ name }) => name),
      words: new Set([outline.words, ...kept.map(({ words }) => words)].flatMap((words) => [...words])),
      pruned: new Set(dropped.map(({ name }) => name).filter((name) => !harness.includes(name))),
    };
  });
}

export function statementsOf(program: { text: string }, path: string): StatementNode[] {
  try {
    const statements = parsed.get(program) ?? parse(program.text).statements;
    parsed.set(program, statements);
    return statements;
  } catch {
    throw new LaneError(`${posix.basename(path)} uses syntax that the sandboxed shell cannot parse`);
  }
}

function outlineOf(source: string, path: string): ShellFileOutline {
  const functions: Definition[] = [];
  const rest = new Edits(source);
  for (const { command, end } of parseShell(source, path).commands) {
    if (command.type !== "Function") continue;
    // A here-document's text may lie beyond the end of its function.
    const endsLine = /^[ \t]*(\n|$)/.test(source.slice(end, end + 80));
    const isOneLine = !rest.textOf(command).includes("\n");
    if (!endsLine || (isOneLine && nodesOf(command).some(({ type }) => type === "HereDoc"))) continue;
    functions.push({ name: command.name.text, pos: command.pos, end, words: wordsOf(rest.textOf(command.body)) });
    rest.replace(command, "");
  }
  return { functions, words: wordsOf(rest.apply()), programs: new Map() };
}

function wordsOf(code: string): Set<string> {
  const uncommented = code.replace(/^[ \t]*#.*$/gm, "");
  return new Set([...(uncommented.match(/\w+/g) ?? []), ...(uncommented.match(/[\w.:-]+/g) ?? [])]);
}

function reachable(functions: Definition[], roots: Set<string>[]): Definition[] {
  const kept = new Set<Definition>();
  for (const words of roots) {
    for (const each of functions) {
      if (kept.has(each) || !words.has(each.name)) continue;
      kept.add(each);
      roots.push(each.words);
    }
  }
  return [...kept];
}
