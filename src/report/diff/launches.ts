import { processTitle } from "../../model/args.ts";
import { groupBy } from "../../model/collections.ts";
import type { Arg, Launch, Process } from "../../model/launch.ts";
import { sameData } from "../../model/same-data.ts";
import { quoteLiteral } from "../../model/shell-quote.ts";
import { compare, compareFields, type Difference, pairByName } from "./difference.ts";
import { compareFiles, compareValues } from "./structured.ts";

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
  return linesOf(setup.map(({ command, script, reason }) => [script, command].filter(Boolean).join(": ") || reason));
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
  const flags = pairByName(flagsOf(before.args), flagsOf(after.args));
  const variables = pairByName(Object.entries(before.env), Object.entries(after.env));
  return [
    ...compareFields("process", fields, before, after),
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
  return [...acceptance, ...notes];
}
