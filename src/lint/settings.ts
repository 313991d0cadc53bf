// Launches as values by name, so that a finding can say in which settings two differ.
import { processTitle } from "../model/args.ts";
import { canonicalJson, groupBy, unique } from "../model/collections.ts";
import type { LaunchFile, Process } from "../model/launch.ts";
import { attemptSync, valueIfOk } from "../model/result.ts";
import { parsePythonYaml } from "../upstream/python/yaml.ts";

/** By a name such as `decode worker --page-size`. A switch has an empty value. */
export type LaunchSettings = Map<string, string>;

const LONGEST_VALUE = 200;
const CONFIG_FILE = /^[^{]*\.(json|ya?ml)$/;
const CONTENT = "'s content";

/** A config file counts by what it holds, since each generator of the docs names and formats it differently. */
export function launchSettings(processes: Process[], files: LaunchFile[]): LaunchSettings {
  const settings = processes.flatMap((process) => {
    const flags = [...groupBy(process.args, ([flag]) => flag)].map(([flag, same]) => [
      flag,
      same.flatMap(([, ...values]) => values).join(" "),
    ]);
    return [
      ["command", process.cmd],
      ["count", String(process.count)],
      ...flags,
      ...Object.entries(process.env),
    ].flatMap(([setting, value = ""]): [string, string][] => {
      const name = `${processTitle(process)} ${setting}`;
      if (!CONFIG_FILE.test(value)) return [[name, value]];
      const file = files.find((each) => value.endsWith(each.name));
      return file
        ? [
            [name, "a file"],
            [name + CONTENT, meaningOf(file)],
          ]
        : [[name, "a file"]];
    });
  });
  return new Map(settings);
}

function meaningOf({ name, content }: LaunchFile): string {
  return canonicalJson(valueIfOk(attemptSync(() => parsePythonYaml(content, name))) ?? content);
}

/** Such as `agg worker --page-size is 64 (docs: 32)`, where `otherName` is "docs". */
export function settingDifferences(own: LaunchSettings, other: LaunchSettings, otherName: string): string[] {
  const said = (value: string | undefined): string =>
    value === undefined ? "unset" : value.length > LONGEST_VALUE ? "a long value" : value || "set";
  return unique([...own.keys(), ...other.keys()])
    .filter((name) => own.get(name) !== other.get(name))
    .filter((name) => !name.endsWith(CONTENT) || (own.has(name) && other.has(name)))
    .map((name) => `${name} is ${said(own.get(name))} (${otherName}: ${said(other.get(name))})`);
}
