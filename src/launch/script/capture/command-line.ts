import type { Arg } from "../../../model/launch.ts";

export interface CommandLine {
  /** The program and its positional arguments. */
  words: string[];
  args: Arg[];
}

/** Flags that add a value each time, where any other keeps only its last. */
const REPEATABLE = new Set(["--prefill", "--decode", "--middleware", "--l2-adapter"]);

function isFlag(word: string): boolean {
  return /^--?[A-Za-z]\S*(=|$)/.test(word);
}

/** gflags reads `--x false` as `--x`, so a switch that was written with `=` needs its other spelling. */
export function asGflag(word: string): string {
  return word.replace(/^--(\w+)=true$/, "--$1").replace(/^--(\w+)=false$/, "--no$1");
}

/** Splits a command at the first flag of the program, which starts at `programAt`. */
export function splitCommandLine(argv: string[], programAt: number): CommandLine {
  const isPython = /^python[\d.]*$/.test(argv[programAt] ?? "");
  const subject = isPython ? argv.findIndex((word, index) => index > programAt && !word.startsWith("-")) : programAt;
  const first = argv.findIndex((word, index) => index > subject && isFlag(word));
  if (first < 0) return { words: argv, args: [] };

  const args: Arg[] = [];
  for (const word of argv.slice(first)) {
    if (!isFlag(word)) args.at(-1)?.push(word);
    else args.push((word.includes("=") ? word.split(/=(.*)/s, 2) : [word]) as Arg);
  }
  const isLast = ([flag]: Arg, index: number): boolean =>
    REPEATABLE.has(flag) || args.findLastIndex(([other]) => other === flag) === index;
  return { words: argv.slice(0, first), args: args.filter(isLast) };
}
