import { filesStillRead, namesFile } from "../../launch/files.ts";
import type { Arg, LaunchFile, Note, Process, RawLaunch, Removal } from "../../model/launch.ts";
import type { Rule } from "../../model/pipeline/settings.ts";
import { splitAtPlaceholders } from "../../model/placeholders.ts";
import { matchesWildcard } from "../../model/wildcard.ts";
import { type Edit, editJson, editYaml } from "./nested.ts";
import type { Rulebook } from "./rulebook.ts";

/** What the rules met in one launch. */
export interface Tally {
  rulebook: Rulebook;
  used: Set<Rule>;
  /** Settings that no rule names, with a value of each. */
  unknown: Map<string, string>;
}

function spares(rule: Rule, value: string): boolean {
  // An empty value asks the program to choose for itself, and a placeholder is portable already.
  if (rule.action === "replace" && (value === "" || splitAtPlaceholders(value).length > 1)) return true;
  return rule.except?.some((pattern) => matchesWildcard(pattern, value)) ?? false;
}

function editor(tally: Tally, removed: Removal[]): Edit {
  return (name, value) => {
    const rule = tally.rulebook.rulesFor(name).find((each) => !spares(each, value));
    if (!rule) return value;
    tally.used.add(rule);
    if (rule.action === "keep") return value;
    if (rule.action === "replace") return rule.placeholder;
    if (!removed.some((each) => each.name === name)) removed.push({ name, reason: rule.reason ?? rule.id });
    return undefined;
  };
}

function applyToProcess(process: Process, tally: Tally): Process {
  const removed = [...process.removed];
  const edit = editor(tally, removed);
  function editSetting(name: string, value: string): string | undefined {
    if (tally.rulebook.rulesFor(name).length === 0) tally.unknown.set(name, value);
    const kept = edit(name, value);
    return kept?.includes("{") && tally.rulebook.mayReachInside(kept) ? editJson(kept, name, edit) : kept;
  }
  function editArgs(args: Arg[]): Arg[] {
    const kept: Arg[] = [];
    for (const arg of args) {
      const value = arg.length > 2 ? arg.slice(1).join(" ") : (arg[1] ?? "");
      const edited = editSetting(arg[0], value);
      if (edited !== undefined) kept.push(edited === value ? arg : [arg[0], edited]);
    }
    return kept;
  }
  const args = editArgs(process.args);
  const env: Process["env"] = {};
  for (const [name, value] of Object.entries(process.env)) {
    const edited = editSetting(name, value);
    if (edited !== undefined) env[name] = edited;
  }
  const otherRanks = process.otherRanks && { ...process.otherRanks, add: editArgs(process.otherRanks.add) };
  return { ...process, args, env, removed, ...(otherRanks && { otherRanks }) };
}

/** A key taken out of a file is recorded on the processes that read the file. */
function applyToFile(file: LaunchFile, processes: Process[], tally: Tally): LaunchFile {
  const { name, content } = file;
  if (!tally.rulebook.mayReachInside(content)) return file;
  const removed: Removal[] = [];
  const isYaml = /\.ya?ml$/.test(name) && !content.trimStart().startsWith("{");
  const edited = (isYaml ? editYaml : editJson)(content, name, editor(tally, removed));
  const readers = processes.filter((process) => namesFile(process, file));
  for (const process of readers.length > 0 ? readers : processes) process.removed.push(...removed);
  return { name, content: edited };
}

export function applyRules(launch: RawLaunch, tally: Tally): RawLaunch {
  const processes = launch.processes.map((process) => applyToProcess(process, tally));
  const files = filesStillRead(launch, processes).map((file) => applyToFile(file, processes, tally));
  const notes = [...tally.used].flatMap(({ id, note }): Note[] => (note ? [{ code: id, text: note }] : []));
  return { ...launch, processes, files, notes: [...launch.notes, ...notes] };
}
