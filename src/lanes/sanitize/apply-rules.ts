import { filesStillRead, namesFile } from "../../launch/files.ts";
import { processTitle } from "../../model/args.ts";
import type { Arg, LaunchFile, Note, Process, RawLaunch, Removal } from "../../model/launch.ts";
import type { Rule } from "../../model/pipeline/settings.ts";
import type { Judge, Kind, SettingVerdict } from "./judge.ts";
import { type LaneFinding, leakFinding, rawShellFinding } from "./leaks.ts";

/** What the rules met in one launch. */
interface RuleTally {
  used: Set<Rule>;
  /** Settings that no rule names, with a value of each. */
  unknown: Map<string, string>;
  findings: LaneFinding[];
}

function record(removed: Removal[], removals: Removal[]): void {
  for (const removal of removals) if (!removed.some(({ name }) => name === removal.name)) removed.push(removal);
}

function count({ rules, leaks }: SettingVerdict, where: () => string, tally: RuleTally): void {
  for (const rule of rules) tally.used.add(rule);
  if (leaks.length > 0) tally.findings.push(...leaks.map((leak) => leakFinding(leak, where())));
}

function applyToProcess(process: Process, judge: Judge, tally: RuleTally): Process {
  const removed = [...process.removed];
  function edit(kind: Kind, name: string, value: string): string | undefined {
    const verdict = judge(kind, name, value);
    count(verdict, () => `${name} of the ${processTitle(process)}`, tally);
    if (verdict.isNew) tally.unknown.set(name, value);
    if (verdict.removals.length > 0) record(removed, verdict.removals);
    return verdict.value;
  }
  function editArgs(args: Arg[]): Arg[] {
    const kept: Arg[] = [];
    for (const arg of args) {
      const value = arg.length > 2 ? arg.slice(1).join(" ") : (arg[1] ?? "");
      const edited = edit("flag", arg[0], value);
      if (edited !== undefined) kept.push(edited === value ? arg : [arg[0], edited]);
    }
    return kept;
  }
  edit("command", "cmd", process.cmd);
  const args = editArgs(process.args);
  const env: Process["env"] = {};
  for (const name of Object.keys(process.env)) {
    const edited = edit("variable", name, process.env[name] ?? "");
    if (edited !== undefined) env[name] = edited;
  }
  const otherRanks = process.otherRanks && { ...process.otherRanks, add: editArgs(process.otherRanks.add) };
  if (process.rawShell?.length) tally.findings.push(rawShellFinding(process));
  return { ...process, args, env, removed, ...(otherRanks && { otherRanks }) };
}

/** A key taken out of a file is recorded on the processes that read the file. */
function applyToFile(file: LaunchFile, processes: Process[], judge: Judge, tally: RuleTally): LaunchFile {
  const verdict = judge("file", file.name, file.content);
  count(verdict, () => `The file ${file.name}`, tally);
  if (verdict.removals.length > 0) {
    const readers = processes.filter((process) => namesFile(process, file));
    for (const process of readers.length > 0 ? readers : processes) record(process.removed, verdict.removals);
  }
  return { name: file.name, content: verdict.value ?? "" };
}

export function applyRules(launch: RawLaunch, judge: Judge): { launch: RawLaunch; tally: RuleTally } {
  const tally: RuleTally = { used: new Set(), unknown: new Map(), findings: [] };
  const processes = launch.processes.map((process) => applyToProcess(process, judge, tally));
  const files = filesStillRead(launch, processes).map((file) => applyToFile(file, processes, judge, tally));
  const notes = [...tally.used].flatMap(({ id, note }): Note[] => (note ? [{ code: id, text: note }] : []));
  return { launch: { ...launch, processes, files, notes: [...launch.notes, ...notes] }, tally };
}
