import { workersOf } from "../../../model/args.ts";
import { unique } from "../../../model/collections.ts";
import { type JsonObject, jsonObjectText, parseJsonObject } from "../../../model/json-value.ts";
import type { Arg, Process } from "../../../model/launch.ts";
import type { Point } from "../../../model/page.ts";
import { sameValues } from "../builder/json-edit.ts";

/** A flag, one key of a flag's JSON, a variable or the image, with its value at each point. */
export interface Setting {
  /** "prefill" or "decode", where there are two kinds of worker. */
  role?: string;
  name: string;
  key?: string;
  /** Undefined where it is not set, and empty for a flag without a value. */
  values: (string | undefined)[];
}

/** The worker of one role at each point. */
type Workers = (Process | undefined)[];

function isConstant(values: unknown[]): boolean {
  return unique(values).length === 1;
}

function keyText(json: JsonObject | undefined, key: string): string | undefined {
  if (!json || !Object.hasOwn(json, key)) return undefined;
  const text = jsonObjectText({ v: json[key] }).slice('{"v":'.length, -1);
  return text.replace(/^"([A-Za-z][\w./-]*)"$/, (quoted, word) => (/^(true|false|null)$/.test(word) ? quoted : word));
}

/** What all points share of a flag, and the settings in which they differ. JSON is compared key by key. */
function splitFlag(name: string, workers: Workers): { shared?: Arg; varying: Setting[] } {
  const lists = workers.map((worker) => worker?.args.findLast(([flag]) => flag === name)?.slice(1));
  const [first] = lists;
  if (first && lists.every((list) => list && sameValues(list, first))) return { shared: [name, ...first], varying: [] };
  const objects = lists.map((list) => (list?.length === 1 ? parseJsonObject(list[0]) : undefined));
  if (!objects.every((object) => object !== undefined)) {
    return { varying: [{ name, values: lists.map((list) => list?.join(" ")) }] };
  }
  const keys = unique(objects.flatMap(Object.keys)).map((key) => ({
    name,
    key,
    values: objects.map((object) => keyText(object, key)),
  }));
  const shared = keys.filter(({ values }) => isConstant(values)).map(({ key }) => [key, objects[0]?.[key]]);
  return {
    ...(shared.length > 0 && { shared: [name, jsonObjectText(Object.fromEntries(shared))] }),
    varying: keys.filter(({ values }) => !isConstant(values)),
  };
}

function splitRole(first: Process, workers: Workers): { common: Process; varying: Setting[] } {
  const names = unique(workers.flatMap((worker) => worker?.args.map(([flag]) => flag) ?? []));
  const flags = names.map((name) => splitFlag(name, workers));
  const variables = unique(workers.flatMap((worker) => Object.keys(worker?.env ?? {})))
    .sort()
    .map((name) => ({ name, values: workers.map((worker) => worker?.env[name]) }));
  const program = { name: "program", values: workers.map((worker) => worker?.cmd) };
  const env = Object.entries(first.env).filter(([name]) => isConstant(workers.map((worker) => worker?.env[name])));
  const args = flags.flatMap(({ shared }) => (shared ? [shared] : []));
  const role = first.role === "agg" ? undefined : first.role;
  const varying = [
    ...flags.flatMap((flag) => flag.varying),
    ...[program, ...variables].filter(({ values }) => !isConstant(values)),
  ];
  return {
    common: {
      kind: "worker",
      role: first.role,
      count: 1,
      cmd: first.cmd,
      args,
      env: Object.fromEntries(env),
      removed: [],
    },
    varying: varying.map((setting) => ({ ...setting, role })),
  };
}

/** For each role the command that all points share, and exactly the settings in which they differ. */
export function splitSettings(points: Point[]): { common: Process[]; varying: Setting[] } {
  const all = points.flatMap(({ launch }) => workersOf(launch));
  const firsts = all.filter((worker) => all.find(({ role }) => role === worker.role) === worker);
  const roles = firsts.map((first) =>
    splitRole(
      first,
      points.map(({ launch }) => workersOf(launch).find(({ role }) => role === first.role)),
    ),
  );
  const ofPoints = (["image", "checkpoint"] as const)
    .map((name) => ({ name, values: points.map((point) => point[name]) }))
    .filter(({ values }) => !isConstant(values));
  return {
    common: roles.map(({ common }) => common),
    varying: [...ofPoints, ...roles.flatMap(({ varying }) => varying)],
  };
}
