import { withoutFlags } from "../../model/args.ts";
import { compareText } from "../../model/collections.ts";
import type { LaunchFile, Process } from "../../model/launch.ts";
import { quoteLiteral, quoteWord } from "../../model/shell-quote.ts";
import { comment, commentOut } from "./comments.ts";
import { fileText } from "./file-text.ts";

const VARIABLE_NAME = /^[A-Za-z_]\w*$/;

/** The process as the other nodes of its worker run it, where that differs from rank 0. */
export function otherRanksOf({ otherRanks, ...process }: Process): Process | undefined {
  if (!otherRanks || otherRanks.add.length + otherRanks.drop.length === 0) return undefined;
  return { ...process, args: [...withoutFlags(process.args, ...otherRanks.drop), ...otherRanks.add] };
}

/** What comes before the command. Upstream's own shell lines are shown, never run. */
export function preambleLines({ preamble = [], rawShell = [] }: Process): string[] {
  if (rawShell.length === 0) return preamble;
  return [
    ...preamble,
    ...comment("Upstream also ran these lines. Review them, and run those that you need:"),
    ...rawShell.flatMap((line) => commentOut(line, "  ")),
  ];
}

/** Stops at a placeholder that is not set. An apostrophe in the message would open a quote. */
export function guardLines(placeholders: Map<string, string>): string[] {
  return Array.from(placeholders, ([name, meaning]) => `: "\${${name}:?set it to ${meaning.replaceAll("'", "’")}}"`);
}

/** A process with its preamble and the files that it reads. */
export function startupLines({ process, files }: { process: Process; files: LaunchFile[] }): string[] {
  return [...preambleLines(process), ...files.map(fileText), ...commandLines(process)];
}

/** The variables, the program and the flags, one a line. */
export function commandLines({ cmd, args, env, ports }: Pick<Process, "cmd" | "args" | "env" | "ports">): string[] {
  const variables = Object.entries(env).sort(([a], [b]) => compareText(a, b));
  const needsEnv = variables.some(([name]) => !VARIABLE_NAME.test(name));
  const parts = [
    ...(needsEnv ? ["env --"] : []),
    ...variables.map(([name, value]) => `${quoteLiteral(name)}=${quoteWord(value)}`),
    cmd,
    ...args.map((arg) => `  ${arg.map(quoteWord).join(" ")}`),
  ];
  const lines = parts.map((part, index) => (index < parts.length - 1 ? `${part} \\` : part));
  return ports?.length ? oncePerPort(lines, ports) : lines;
}

function oncePerPort(command: string[], ports: string[]): string[] {
  const body = command.map((line, index) => `  ${line}${index === command.length - 1 ? " &" : ""}`);
  return [`for PORT in ${ports.map(quoteLiteral).join(" ")}; do`, ...body, "done", "wait"];
}
