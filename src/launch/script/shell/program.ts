import { posix } from "node:path";
import { parse, type StatementNode } from "just-bash";
import { remember } from "../../../model/collections.ts";
import { LaneError } from "../../../model/errors.ts";
import { quoteLiteral } from "../../../model/shell-quote.ts";
import { Edits } from "./edits.ts";
import { sourceVariable } from "./gaps.ts";
import { outlineOf, reachable, type ShellOutline } from "./outline.ts";
import { type Rewritten, rewrite } from "./rewrite.ts";

/** A shell file, ready to run. */
export interface ShellFile extends Rewritten {
  /** Every word of its code. */
  words: Set<string>;
  /** The functions that it defines at its top level. */
  functions: string[];
  /** The functions that were left out because nothing names them. */
  pruned: Set<string>;
}

const MAX_OUTLINES = 64;
const parsed = new WeakMap<object, StatementNode[]>();
const outlines = new Map<string, ShellOutline & { programs: Map<string, ShellFile> }>();

/**
 * Prepares a file once, however many points run it. Its harness functions are left out, and so are those that cannot
 * be reached from `callers`, the words of the files that ran before it.
 */
export function prepareFile(source: string, path: string, harness: string[], callers?: Set<string>[]): ShellFile {
  if (outlines.size > MAX_OUTLINES) outlines.clear();
  const outline = remember(outlines, `${path}\n${source}`, () => ({ ...outlineOf(source, path), programs: new Map() }));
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
    return remember(parsed, program, () => parse(program.text).statements);
  } catch {
    throw new LaneError(`${posix.basename(path)} uses syntax that the sandboxed shell cannot parse`);
  }
}
