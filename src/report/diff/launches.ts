import { parse } from "yaml";
import { processTitle } from "../../model/args.ts";
import { groupBy } from "../../model/collections.ts";
import type { Arg, Launch, Process, SetupStep } from "../../model/launch.ts";
import { isRecord, sameData } from "../../model/same-data.ts";
import { quoteLiteral } from "../../model/shell-quote.ts";
import { compare, compareFields, type Difference, type DifferenceSubject, pairByName } from "./difference.ts";

/** What a reader would run or be told differently. The order of flags is no difference. */
export function compareLaunches(before: Launch, after: Launch): Difference[] {
  if (sameData(before, after)) return [];
  const processes = pairByName(processesOf(before), processesOf(after));
  const files = (launch: Launch): [string, string][] => launch.files.map(({ name, content }) => [name, content]);
  return [
    ...compareFields(
      "variant",
      { router: ({ router }) => router, "KV tier": ({ kv }) => kv, donor: donorOf },
      before,
      after,
    ),
    ...processes.flatMap(([process, a, b]) => compareProcesses(a, b).map((difference) => ({ ...difference, process }))),
    ...pairByName(files(before), files(after)).flatMap(([name, a, b]) => compareFiles(name, a, b)),
    ...compareFields("setup", { install: ({ install }) => linesOf(install), setup: setupOf }, before, after),
    ...compareDisclosures(before, after),
  ];
}

export function processesOf({ processes }: Launch): [string, Process][] {
  return [...groupBy(processes, processTitle)].flatMap(([title, group]) =>
    group.map((process, index): [string, Process] => [index === 0 ? title : `${title} ${index + 1}`, process]),
  );
}

function donorOf({ donor }: Launch): string | undefined {
  return donor?.lane;
}

function setupOf({ setup }: Launch): string | undefined {
  return linesOf(setup.map(stepText));
}

function stepText({ command, script, reason, condition, recordOnly }: SetupStep): string {
  const step = [script, command].filter(Boolean).join(": ") || reason;
  return [step, condition && `(depends on ${condition})`, recordOnly && "(not to be run)"].filter(Boolean).join(" ");
}

function linesOf(lines: readonly string[] = []): string | undefined {
  return lines.length > 0 ? lines.join("\n") : undefined;
}

function compareProcesses(before: Process | undefined, after: Process | undefined): Difference[] {
  if (!before || !after) return compare({ kind: "process", name: "process" }, before?.cmd, after?.cmd);
  if (sameData(before, after)) return [];
  const fields: Record<string, (process: Process) => unknown> = {
    command: ({ cmd }) => cmd,
    count: ({ count }) => count,
    "nodes per worker": ({ nodes }) => nodes,
    "GPUs per worker": ({ gpus }) => gpus,
    image: ({ image }) => image,
    placement: ({ placement }) => placement,
    devices: ({ instances }) => instances?.map(({ devices }) => devices).join(" / "),
    ports: ({ ports }) => ports?.join(", "),
    preamble: ({ preamble }) => linesOf(preamble),
    "upstream's shell lines": ({ rawShell }) => linesOf(rawShell),
    "flags added on other nodes": ({ otherRanks }) => otherRanks?.add.flat().join(" ") || undefined,
    "flags dropped on other nodes": ({ otherRanks }) => otherRanks?.drop.join(" ") || undefined,
  };
  return [...compareFields("process", fields, before, after), ...compareSettings(before, after)];
}

/** The flags and variables of two commands. */
export function compareSettings(
  before: Pick<Process, "args" | "env">,
  after: Pick<Process, "args" | "env">,
): Difference[] {
  const flags = pairByName(flagsOf(before.args), flagsOf(after.args));
  const variables = pairByName(Object.entries(before.env), Object.entries(after.env));
  return [
    ...flags.flatMap(([name, a, b]) => compareValues({ kind: "flag", name }, a, b)),
    ...variables.flatMap(([name, a, b]) => compareValues({ kind: "variable", name }, a, b)),
  ];
}

/** A repeated flag is one setting, with each of its values. */
function flagsOf(args: Arg[]): [string, string][] {
  return Array.from(
    groupBy(args, ([flag]) => flag),
    ([flag, group]) => [flag, group.map(valuesText).join(", ")],
  );
}

/** Quoted only where the words could not otherwise be told apart. */
function valuesText([, ...values]: Arg): string {
  return values.map((value) => (/^[[{]|^\S+$/.test(value) ? value : quoteLiteral(value))).join(" ");
}

function compareDisclosures(before: Launch, after: Launch): Difference[] {
  const acceptance = compare(
    { kind: "disclosure", name: "synthetic acceptance" },
    before.syntheticAcceptance,
    after.syntheticAcceptance,
  );
  const notesOf = ({ notes }: Launch): [string, string | undefined][] =>
    Array.from(
      groupBy(notes, ({ code }) => code),
      ([code, group]) => [code, linesOf(group.map(({ text }) => text))],
    );
  const notes = pairByName(notesOf(before), notesOf(after))
    .filter(([code]) => code !== "synthetic-acceptance" || acceptance.length === 0)
    .flatMap(([code, a, b]) => compare({ kind: "disclosure", name: `${code} note` }, a, b));
  return [...acceptance, ...notes, ...compareSetupReasons(before, after)];
}

/** Compares the reasons only where the steps are the same, since a new step is reported already. */
function compareSetupReasons(before: Launch, after: Launch): Difference[] {
  if (setupOf(before) !== setupOf(after)) return [];
  const reasonsOf = ({ setup }: Launch): string | undefined => linesOf(setup.map(({ reason }) => reason));
  return compareFields("disclosure", { "reason for the setup": reasonsOf }, before, after);
}

/** Bounds the depth of a value that is opened, and so the recursion. */
const MAX_BRACKETS = 500;

/** Compares two values, key by key if both are JSON. */
function compareValues(
  subject: DifferenceSubject,
  before: string | undefined,
  after: string | undefined,
): Difference[] {
  if (plainNumber(subject, before) === plainNumber(subject, after)) return [];
  const [old, now] = [before, after].map((text) => open(text, JSON.parse));
  return old && now ? compareInside(subject, old, now) : compare(subject, before, after);
}

/** Drops the zeros that end a fraction, except in a version, where 3.10 is not 3.1. */
function plainNumber({ name }: DifferenceSubject, text: string | undefined): string | undefined {
  return text && /^-?\d+\.\d{1,20}$/.test(text) && !/version/i.test(name) ? text.replace(/\.?0+$/, "") : text;
}

/** Compares two files by key where they are JSON or YAML, and otherwise by line. */
function compareFiles(name: string, before: string | undefined, after: string | undefined): Difference[] {
  const subject: DifferenceSubject = { kind: "file", name };
  if (before === after || before === undefined || after === undefined) return compare(subject, before, after);
  const reader = /\.ya?ml$/.test(name) ? parseYaml : JSON.parse;
  const [old, now] = [before, after].map((text) => open(text, reader));
  if (old && now) return compareInside(subject, old, now);
  const lines = compareLines(subject, before, after);
  return lines.length > 0 ? lines : compare(subject, before, after);
}

function parseYaml(text: string): unknown {
  return parse(text, { uniqueKeys: false, logLevel: "error", maxAliasCount: 0 });
}

function open(text: string | undefined, read: (text: string) => unknown): object | undefined {
  if (text === undefined || text.split(/[[{]/).length > MAX_BRACKETS) return undefined;
  try {
    const value = read(text);
    return typeof value === "object" && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}

function compareInside(subject: DifferenceSubject, before: unknown, after: unknown): Difference[] {
  const [old, now] = [childrenOf(before), childrenOf(after)];
  // An explicit null is a value here, and must not read as absence.
  if (!old || !now) return compare(subject, before === null ? "null" : before, after === null ? "null" : after);
  return pairByName(old, now).flatMap(([step, a, b]) =>
    compareInside({ ...subject, path: `${subject.path ?? ""}${step}`.replace(/^\./, "") }, a, b),
  );
}

/** A list of plain values is one value. */
function childrenOf(value: unknown): [step: string, child: unknown][] | undefined {
  if (isRecord(value) && Object.keys(value).length > 0)
    return Object.entries(value).map(([key, child]) => [`.${key}`, child]);
  return Array.isArray(value) && value.some(isRecord) ? value.map((child, index) => [`[${index}]`, child]) : undefined;
}

/** The lines that only one side has, paired where they start with the same word. */
function compareLines(subject: DifferenceSubject, before: string, after: string): Difference[] {
  const byWord = (text: string, other: string): Map<string, string[]> =>
    groupBy(surplusLines(text, other), (line) => line.split(/[\s=]/)[0] ?? "");
  return pairByName(byWord(before, after), byWord(after, before)).flatMap(([, gone = [], come = []]) =>
    Array.from({ length: Math.max(gone.length, come.length) }, (_, at) => compare(subject, gone[at], come[at])).flat(),
  );
}

function surplusLines(text: string, other: string): string[] {
  const linesOf = (whole: string): string[] => whole.split("\n").flatMap((line) => line.trim() || []);
  const unmatched = groupBy(linesOf(other), (line) => line);
  return linesOf(text).filter((line) => unmatched.get(line)?.pop() === undefined);
}
