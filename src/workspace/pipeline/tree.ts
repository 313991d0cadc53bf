import { UsageError } from "../../model/errors.ts";

export interface SettingPlace {
  file: string;
  line: number;
}

export type Scalar = SettingPlace & { kind: "scalar"; value: unknown; written: string; remove: boolean };
type List = SettingPlace & { kind: "list"; items: SettingNode[]; replace: boolean };
type Table = SettingPlace & { kind: "map"; entries: Map<string, SettingNode>; replace: boolean };

/** A value of a pipeline file that remembers where it was written, also after merging. */
export type SettingNode = Scalar | List | Table;

export function faultAt({ file, line }: SettingPlace, message: string): UsageError {
  return new UsageError(`${file}:${line}: ${message}`);
}

export function plainValue(setting: SettingNode): unknown {
  if (setting.kind === "scalar") return setting.value;
  if (setting.kind === "list") return setting.items.map(plainValue);
  return Object.fromEntries([...setting.entries].map(([key, each]) => [key, plainValue(each)]));
}

/** The setting at a path, or the deepest one on the way there. */
export function settingAt(setting: SettingNode, [step, ...rest]: readonly PropertyKey[]): SettingNode {
  if (step === undefined || setting.kind === "scalar") return setting;
  const child = setting.kind === "list" ? setting.items[Number(step)] : setting.entries.get(String(step));
  return child ? settingAt(child, rest) : setting;
}

/** List items are the same when their `id`s are, or else their values. */
function identityOf(item: SettingNode): string {
  const name = (item.kind === "map" && item.entries.get("id")) || item;
  return name.kind === "scalar" ? name.written : JSON.stringify(plainValue(name));
}

function isRemoval(item: SettingNode): boolean {
  return item.kind === "scalar" && item.remove;
}

function mergeLists(defaults: SettingNode[], own: SettingNode[]): SettingNode[] {
  const offered = defaults.map(identityOf);
  const stray = own.find((item) => isRemoval(item) && !offered.includes(identityOf(item)));
  if (stray) {
    const choice = offered.length > 0 ? `The defaults are: ${offered.join(", ")}.` : "This list has no defaults.";
    throw faultAt(stray, `"!remove ${identityOf(stray)}" matches no default. ${choice}`);
  }
  const taken = new Set(own.map(identityOf));
  return [...own.filter((item) => !isRemoval(item)), ...defaults.filter((item) => !taken.has(identityOf(item)))];
}

function mergeMaps(defaults: Map<string, SettingNode>, own: Map<string, SettingNode>): Map<string, SettingNode> {
  const merged = new Map(defaults);
  for (const [key, setting] of own) {
    if (!isRemoval(setting)) merged.set(key, mergeSettings(defaults.get(key), setting));
    else if (!merged.delete(key)) throw faultAt(setting, `"${key}: !remove" matches no default. Check its spelling.`);
  }
  return merged;
}

/** Maps merge by key; the workspace's list items come first, and take the place of the same default. */
export function mergeSettings(defaults: SettingNode | undefined, own: SettingNode): SettingNode {
  if (own.kind === "scalar") return own;
  const base = own.replace ? undefined : defaults;
  if (own.kind === "list") return { ...own, items: mergeLists(base?.kind === "list" ? base.items : [], own.items) };
  return { ...own, entries: mergeMaps(base?.kind === "map" ? base.entries : new Map(), own.entries) };
}
