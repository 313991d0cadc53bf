import { workersOf } from "../../../model/args.ts";
import { groupBy, unique } from "../../../model/collections.ts";
import { type JsonObject, jsonObjectText, parseJsonObject } from "../../../model/json-value.ts";
import type { Arg, Process, Role } from "../../../model/launch.ts";
import type { Point } from "../../../model/page.ts";
import { placeholdersIn } from "../../../model/placeholders.ts";
import { sameValues } from "../builder/json-edit.ts";

/** Flags that say where a worker runs, which the builder fills in. */
const PLACEMENT =
  /^--(host|port|model|nnodes|node-rank|master-(addr|port)|disaggregation-mode|data-parallel-(address|rpc-port|start-rank|size-local))$/;

export interface CommonSettings {
  role: Role;
  args: Arg[];
}

/** A flag, one key of a flag's JSON, a variable or the image, with its value at each point. */
export interface GuideSetting {
  /** "prefill" or "decode", where only that kind of worker has these values. */
  role?: string;
  name: string;
  key?: string;
  /** Undefined where it is not set, and empty for a flag without a value. */
  values: (string | undefined)[];
}

/** The worker of one role at each point. */
type WorkerPerPoint = (Process | undefined)[];

function isConstant(values: unknown[]): boolean {
  return unique(values).length === 1;
}

/** A variable that only ever names the reader's nodes or devices is no tuning. */
function isPlacement(value: string | undefined): boolean {
  return value === undefined || placeholdersIn(value).size > 0;
}

/** A setting that varies alike in both roles is given once, without a role. */
function sharedByRoles(settings: GuideSetting[]): GuideSetting[] {
  const alike = groupBy(settings, ({ name, key, values }) => JSON.stringify([name, key, values]));
  return [...alike.values()].map(([first, other]) => (other ? { ...first, role: undefined } : first));
}

function keyText(json: JsonObject | undefined, key: string): string | undefined {
  if (!json || !Object.hasOwn(json, key)) return undefined;
  const text = jsonObjectText({ v: json[key] }).slice('{"v":'.length, -1);
  return text.replace(/^"([A-Za-z][\w./-]*)"$/, (quoted, word) => (/^(true|false|null)$/.test(word) ? quoted : word));
}

/** What all points share of a flag, and the settings in which they differ. JSON is compared key by key. */
function splitFlag(name: string, workers: WorkerPerPoint): { shared?: Arg; varying: GuideSetting[] } {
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

function splitRole(role: Role, workers: WorkerPerPoint): { common: CommonSettings; varying: GuideSetting[] } {
  const names = unique(workers.flatMap((worker) => worker?.args.map(([flag]) => flag) ?? []));
  const flags = names.filter((name) => !PLACEMENT.test(name)).map((name) => splitFlag(name, workers));
  const variables = unique(workers.flatMap((worker) => Object.keys(worker?.env ?? {})))
    .sort()
    .map((name) => ({ name, values: workers.map((worker) => worker?.env[name]) }))
    .filter(({ values }) => !isConstant(values) && !values.every(isPlacement));
  const varying = [...flags.flatMap((flag) => flag.varying), ...variables];
  return {
    common: { role, args: flags.flatMap(({ shared }) => (shared ? [shared] : [])) },
    varying: varying.map((setting) => ({ ...setting, role: role === "agg" ? undefined : role })),
  };
}

/** For each role the flags that all points share, and the settings in which they differ. */
export function splitSettings(points: Point[]): { common: CommonSettings[]; varying: GuideSetting[] } {
  const workers = points.map(({ launch }) => workersOf(launch));
  const roles = unique(workers.flat().map(({ role }) => role)).map((role) =>
    splitRole(
      role ?? "agg",
      workers.map((each) => each.find((worker) => worker.role === role)),
    ),
  );
  const ofPoints = (["image", "checkpoint"] as const)
    .map((name) => ({ name, values: points.map((point) => point[name]) }))
    .filter(({ values }) => !isConstant(values));
  return {
    common: roles.map(({ common }) => common),
    varying: [...ofPoints, ...sharedByRoles(roles.flatMap(({ varying }) => varying))],
  };
}
