import { workersOf } from "../../../model/args.ts";
import { groupBy, remember, unique } from "../../../model/collections.ts";
import { type JsonObject, jsonObjectText, parseJsonObject } from "../../../model/json-value.ts";
import type { Arg, Process } from "../../../model/launch.ts";
import type { Point } from "../../../model/page.ts";
import { blocks, bullets, code, escapeText, table } from "../../../report/markdown-text.ts";
import { sameValues } from "../builder/json-edit.ts";
import { concurrencies, deploymentName, isMeasured } from "../prose.ts";

const LONGEST_CELL_VALUE = 32;
/** With more settings than this, they are the rows. */
const MOST_COLUMNS = 6;

/** Long values, with the names that stand for them in the table. */
type Footnotes = Map<string, string>;

function valueText(value: string | undefined, footnotes: Footnotes): string {
  if (value === undefined) return "unset";
  if (value === "") return "set";
  if (value.length <= LONGEST_CELL_VALUE) return code(value);
  return remember(footnotes, value, () => `value ${footnotes.size + 1}`);
}

/** One value, or each with its concurrencies. */
function cellOf({ values }: GuideSetting, points: Point[], deployment: Point[], footnotes: Footnotes): string {
  const groups = [...groupBy(deployment, (point) => values[points.indexOf(point)])];
  return groups
    .map(([value, group]) => valueText(value, footnotes) + (groups.length > 1 ? ` at ${concurrencies(group)}` : ""))
    .join("; ");
}

function concurrencyCell(deployment: Point[]): string {
  const [measured, others] = [deployment.filter(isMeasured), deployment.filter((point) => !isMeasured(point))];
  return [concurrencies(measured), others.length > 0 && `${concurrencies(others)} (not measured)`]
    .filter(Boolean)
    .join("; ");
}

export function settingName({ role, name, key }: GuideSetting): string {
  return [role, code(key === undefined ? name : `${name}.${key}`)].filter(Boolean).join(" ");
}

/** Groups points by deployment name. Points with the same name and concurrency also show their detail and row. */
export function deploymentsOf(points: Point[]): Map<string, Point[]> {
  const clashes = (a: Point, b: Point): boolean =>
    a !== b && deploymentName(a) === deploymentName(b) && a.concs.some((conc) => b.concs.includes(conc));
  const twins = points.filter((a) => points.some((b) => clashes(a, b))).map(deploymentName);
  return groupBy(points, (point) => {
    const name = deploymentName(point);
    return twins.includes(name) ? `${name} (${point.detail}, row ${point.provenance.row})` : name;
  });
}

export function settingsTable(points: Point[], settings: GuideSetting[]): string {
  const footnotes: Footnotes = new Map();
  const header = ["Deployment", "Concurrency", ...settings.map(settingName)];
  const rows = [...deploymentsOf(points)].map(([name, deployment]) => [
    escapeText(name),
    concurrencyCell(deployment),
    ...settings.map((setting) => cellOf(setting, points, deployment, footnotes)),
  ]);
  const [first = [], ...turned] = header.map((title, column) => [title, ...rows.map((row) => row[column] ?? "")]);
  return blocks(
    settings.length > MOST_COLUMNS ? table(first, turned) : table(header, rows),
    bullets([...footnotes].map(([value, name]) => `${name}: ${code(value)}`)),
  );
}

/** A flag, one key of a flag's JSON, a variable or the image, with its value at each point. */
export interface GuideSetting {
  /** "prefill" or "decode", where there are two kinds of worker. */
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

function splitRole(first: Process, workers: WorkerPerPoint): { common: Process; varying: GuideSetting[] } {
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
export function splitSettings(points: Point[]): { common: Process[]; varying: GuideSetting[] } {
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
