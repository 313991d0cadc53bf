import { posix } from "node:path";
import { lookUp } from "../../../model/collections.ts";
import type { LaneJob } from "../job.ts";
import type { Call } from "../shell/run.ts";

/** Prefixes that change nothing about a server, with those of their options that take a value. */
const TRANSPARENT: Record<string, string[]> = {
  env: ["-u", "--unset"],
  nice: ["-n"],
  nohup: [],
  setsid: [],
  stdbuf: ["-i", "-o", "-e"],
  sudo: ["-u"],
  time: [],
  timeout: ["-k", "-s", "--signal", "--kill-after"],
};

/** The call without prefixes such as `setsid` and `env A=1`. */
export function unwrap(call: Call): Call {
  const [first = "", ...rest] = call.argv;
  const name = posix.basename(first);
  const valued = lookUp(TRANSPARENT, name);
  if (!valued) return call;
  const env = new Map(Object.entries(call.env));
  while (/^-|^\w+=/.test(rest[0] ?? "")) {
    const word = rest.shift() ?? "";
    const value = valued.includes(word) ? rest.shift() : undefined;
    const [variable = "", setting] = word.split(/=(.*)/s, 2);
    if (!word.startsWith("-")) env.set(variable, setting ?? "");
    else if (name === "env" && word === "-i") env.clear();
    else if (name === "env") env.delete(value ?? setting ?? "");
  }
  return unwrap({ ...call, argv: name === "timeout" ? rest.slice(1) : rest, env: Object.fromEntries(env) });
}

function isPython(word: string): boolean {
  return /^python[\d.]*$/.test(posix.basename(word));
}

/** The words from the program on: for `python3 -m a.b`, from the module. */
export function programWords(argv: string[]): string[] {
  const [first = "", ...rest] = argv;
  const at = rest.findIndex((word) => word === "-m" || !word.startsWith("-"));
  if (isPython(first) && rest[at] === "-m") return rest.slice(at + 1);
  return [posix.basename(first).replace(/^pip3$/, "pip"), ...rest];
}

export function programName(argv: string[]): string {
  return programWords(argv)[0] ?? "";
}

/** Where the program starts behind a wrapper such as `mpirun`, if it is one of the engine's. */
export function engineProgramAt(argv: string[], { engine, rules }: LaneJob): { at: number; kind: string } | undefined {
  const starts = rules.wrappers.includes(programName(argv)) ? argv.keys() : [0];
  for (const at of starts) {
    const words = `${programWords(argv.slice(at)).join(" ")} `;
    const program = engine.programs.find(({ entry }) => words.startsWith(`${entry} `));
    if (program) return { at, kind: program.kind };
  }
  return undefined;
}

/** The kind of process that the call starts, unless it is one that ends before the benchmark. */
export function serviceKind(argv: string[], job: LaneJob, background: boolean): string | undefined {
  const name = programName(argv);
  if (argv.some((word) => /^(--help|--version)\b/.test(word)) || job.rules.readOnly.includes(name)) return undefined;
  const kind = engineProgramAt(argv, job)?.kind;
  if (kind) return kind;
  return lookUp(job.rules.services, name) ?? (background ? "service" : undefined);
}
