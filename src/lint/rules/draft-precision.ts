import { draftOf } from "../../lanes/labels.ts";
import { jsonObject, withHyphens } from "../../launch/engines/flags.ts";
import { workersOf } from "../../model/args.ts";
import { lookUp } from "../../model/collections.ts";
import type { Process } from "../../model/launch.ts";
import type { Row } from "../../model/upstream.ts";
import { fileLine, masterLine } from "../lines.ts";
import {
  doubt,
  evidence,
  fault,
  type LaneRule,
  type Observation,
  observeEach,
  type ReviewedLane,
  type ReviewedPoint,
} from "../rule.ts";

const OFF = /^(|0|false|no?|off|auto)$/i;

type Settings = Map<string, string>;

export const draftPrecision: LaneRule = {
  code: "draft-precision",
  observe: (lane) =>
    observeEach(lane.points, async (point) => {
      const perWorker = workersOf(point.launch).map((worker) => settingsOf(worker, point.row));
      const all = perWorker.flatMap((settings) => [...settings]);
      const prohibited = await observeEach(all, (setting) => prohibition(lane, point, setting));
      const draft = draftOf(point.launch, point.engine);
      if (!draft) return prohibited;
      const seen = [...prohibited, ...perWorker.flatMap((settings) => leadsAmong(settings, lane))];
      const name = draft.draftModel ?? "the checkpoint's own draft head";
      return seen.length > 0 ? seen : [evidence(`No listed setting changes the precision of ${name}.`)];
    }),
};

/** The flags, their JSON fields as `--flag.field`, and the variables that are on. A worker inherits the row's. */
function settingsOf({ args, env }: Process, row: Row): Settings {
  const flags = withHyphens(args).flatMap(([flag, value = "on"]): [string, string][] => [
    [flag, value],
    ...Object.entries(jsonObject(value) ?? {}).map(([field, each]): [string, string] => [
      `${flag}.${field}`,
      String(each ?? ""),
    ]),
  ]);
  return new Map([...flags, ...Object.entries({ ...row.settings, ...env })].filter(([, value]) => !OFF.test(value)));
}

function leadsAmong(settings: Settings, { facts }: ReviewedLane): Observation[] {
  return Object.entries(facts.draftPrecisionLeads).flatMap(([name, { allowedIfEqualTo }]) => {
    const value = settings.get(name);
    if (value === undefined || value === settings.get(allowedIfEqualTo ?? "")) return [];
    return doubt(`${name} is ${value}. Only the image's source tells whether that lowers the draft's precision.`);
  });
}

async function prohibition(
  lane: ReviewedLane,
  point: ReviewedPoint,
  [name, value]: [string, string],
): Promise<Observation[]> {
  const { row, source } = point;
  const rule = lookUp(lane.facts.prohibitedVariables, name);
  if (!rule) return [];
  if (rule.since && lane.day < rule.since) return [evidence(`${name} is on, and prohibited only from ${rule.since}.`)];
  const at =
    (await fileLine(lane.tree, source.path, name, source.override)) ?? (await masterLine(lane, { row, setting: name }));
  const text = `${name} is ${value}, which is prohibited: ${rule.reason} (right: unset or 0).`;
  return [fault(at, text, "Remove it, and measure again.", point)];
}
