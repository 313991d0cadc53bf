import * as z from "zod";
import { ENGINES } from "../../launch/engines/index.ts";
import { parseJson } from "../../model/json-value.ts";
import type { Arg, Process } from "../../model/launch.ts";

/** A process that srt-slurm logged as it started it. */
interface LoggedStep {
  kind: string;
  role: string;
  env?: string | null;
  command: string;
}

/** What a run left behind about its launch. */
export interface RunRecord {
  steps: LoggedStep[];
  /** The environment that a worker found at start-up, by role. The empty role stands for any. */
  fingerprints: Record<string, Record<string, string>>;
  /** A script saves its server's command line, but not its variables. */
  flagsOnly?: boolean;
  /** In place of the steps: what one worker's engine printed, and its role where the log's name tells it. */
  resolved?: { role?: string; args: Record<string, unknown> };
}

const QUOTED = /\$'((?:\\.|[^\\'])*)'|'([^']*)'|"([^"]*)"|\\(.)/g;
const WORD = new RegExp(`(?:${QUOTED.source}|[^\\s'"])+`, "g");
const ESCAPES: Record<string, string> = { n: "\n", t: "\t" };
const FLAG = /^--?[A-Za-z]/;

/** Reads a sweep log. Lines may have any prefix, such as the one that GitHub's job logs add. */
export function stepsInLog(text: string): LoggedStep[] {
  const steps: LoggedStep[] = [];
  let worker: { role: string; env?: string } | undefined;
  for (const [, message = ""] of text.matchAll(/\[INFO\] (.*)/g)) {
    const role = /^Starting (\w+) worker \d+ on /.exec(message)?.[1];
    const [, name, command] = /^Starting (.+?) \d+ on \S+: (.+)/.exec(message) ?? [];
    if (role) worker = { role };
    else if (name && command) steps.push({ kind: "frontend", role: name, command });
    else if (worker && message.startsWith("Env: ")) worker.env = message.slice("Env: ".length);
    else if (worker && message.startsWith("Command: ")) {
      steps.push({ kind: "worker", ...worker, command: message.slice("Command: ".length) });
      worker = undefined;
    }
  }
  return steps;
}

/** Reads a file such as sglang_command.txt, in which a script saved its one server's command. */
export function savedCommand(text: string): LoggedStep | undefined {
  const command = text.trim();
  const programs = ENGINES.flatMap((engine) => engine.programs);
  const isWorker = programs.find(({ entry }) => command.includes(entry))?.kind === "worker";
  return isWorker && !command.includes("\n") ? { kind: "worker", role: "agg", command } : undefined;
}

export function fingerprintRole(fileName: string): string | undefined {
  return /fingerprint_([a-z]+)_w\d+\.json$/.exec(fileName)?.[1];
}

/** Undefined for text that is not a fingerprint with an environment. */
export function fingerprintEnv(text: string): Record<string, string> | undefined {
  return z.object({ env: z.record(z.string(), z.string()) }).safeParse(parseJson(text)).data?.env;
}

export function loggedProcess({ kind, command, env }: LoggedStep): Process {
  const { program, args } = parseCommand(command);
  return { kind, count: 1, cmd: program.join(" "), args, env: parseEnvLine(env ?? ""), removed: [] };
}

/** The `Env:` line does not quote its values. */
function parseEnvLine(line: string): Record<string, string> {
  const pairs = line.trim().split(/ (?=[A-Z_][A-Za-z0-9_]*=)/);
  return Object.fromEntries(pairs.flatMap((pair) => (pair.includes("=") ? [splitAtEquals(pair)] : [])));
}

/** Takes apart a command that Python's `shlex.join` or bash's `printf %q` wrote. */
function parseCommand(command: string): { program: string[]; args: Arg[] } {
  const words = (command.match(WORD) ?? []).map(unquoted);
  // Whatever comes before `python -m`, such as numactl with its flags, belongs to the program.
  const afterModule = words.indexOf("-m") + 1;
  const firstFlag = words.findIndex((word, index) => index >= afterModule && FLAG.test(word));
  const args: Arg[] = [];
  for (const word of firstFlag < 0 ? [] : words.slice(firstFlag)) {
    if (FLAG.test(word)) args.push(word.includes("=") ? splitAtEquals(word) : [word]);
    else args.at(-1)?.push(word);
  }
  return { program: firstFlag < 0 ? words : words.slice(0, firstFlag), args };
}

function unquoted(word: string): string {
  return word.replace(
    QUOTED,
    (_, withEscapes: string | undefined, single, double, escaped) =>
      withEscapes?.replace(/\\(.)/g, (_, letter) => ESCAPES[letter] ?? letter) ?? single ?? double ?? escaped,
  );
}

function splitAtEquals(text: string): [string, string] {
  const at = text.indexOf("=");
  return [text.slice(0, at), text.slice(at + 1)];
}
