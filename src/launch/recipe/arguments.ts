import { compareText } from "../../model/collections.ts";
import type { Arg } from "../../model/launch.ts";
import { pythonStr } from "../../upstream/python/text.ts";
import type { Values } from "./support.ts";

export function hyphenated(key: string): string {
  return key.replaceAll("_", "-");
}

/** A worker's flags: sorted by key, a list after one flag. */
export function workerArgs(values: Values, spell = hyphenated): Arg[] {
  return setEntries(values)
    .sort(([a], [b]) => compareText(a, b))
    .map(([key, value]) => flagWith(spell(key), Array.isArray(value) ? value : [value]));
}

/** A Dynamo frontend's flags, and a schema 1 router's: as written, a list as one Python literal. */
export function verbatimArgs(values: Values): Arg[] {
  return setEntries(values).map(([key, value]) => flagWith(key, [value]));
}

/** A schema 2 router's flags: in the written order, repeated for each item of a list. */
export function repeatedArgs(values: Values): Arg[] {
  return setEntries(values).flatMap(([key, value]) => [value].flat().map((item) => flagWith(hyphenated(key), [item])));
}

/** One of each flag: at its first place with its last value, which is the one a parser keeps. */
export function oneOfEach(args: Arg[]): Arg[] {
  return [...new Map(args.map((arg) => [arg[0], arg])).values()];
}

/** Splits a command line into its leading words and its flags. `--a=b` counts as two words where that is safe. */
export function splitCommandLine(line: string[]): { words: string[]; args: Arg[] } {
  // Some parsers take a boolean, or a value like a flag, only after `=`.
  const start = line.findLastIndex((word) => /^--[\w.-]+=(true$|false$|-)/i.test(word)) + 1;
  const words = line.slice(0, start);
  const args: Arg[] = [];
  for (const word of line.slice(start)) {
    const [, flag, value] = /^(--[A-Za-z][\w.-]*)(?:=(.*))?$/s.exec(word) ?? [];
    if (flag) args.push(value === undefined ? [flag] : [flag, value]);
    else (args.at(-1) ?? words).push(word);
  }
  return { words, args };
}

function setEntries(values: Values): [string, unknown][] {
  return Object.entries(values).filter(([, value]) => value !== false && value !== null);
}

function flagWith(name: string, values: unknown[]): Arg {
  return values.length === 1 && values[0] === true ? [`--${name}`] : [`--${name}`, ...values.map(pythonStr)];
}
