import type { LaneReader } from "../lanes/reader.ts";
import { compareText, groupBy, unique } from "../model/collections.ts";
import type { Departure, Finding, UnmeasuredPoints } from "../model/outcome.ts";
import type { Pipeline } from "../model/pipeline/index.ts";
import { counted } from "../model/plain-text.ts";
import { type Progress, withProgress } from "../model/progress.ts";
import { failure, type Result, success, valueIfOk } from "../model/result.ts";
import type { LaneRecord, PointPin } from "../model/snapshot.ts";
import { askDashboard, type Dashboard } from "../sources/dashboard.ts";
import type { GitHub } from "../sources/github.ts";
import type { Repository } from "../sources/repository.ts";
import { type Family, readFamily } from "./attribute/family.ts";
import { rowFindings, rowRemarks, unreadableFindings } from "./attribute/findings.ts";
import { type LaneRows, rowsOfLane } from "./attribute/lane.ts";
import { readModels } from "./attribute/models.ts";
import { curveOf, familyOf, type LaneOnCurve } from "./attribute/names.ts";
import { pinsOf, unmeasuredPointsOf } from "./attribute/pins.ts";
import { findRunsOf } from "./attribute/runs.ts";

export interface AttributeInputs {
  /** Readable keys of the master config at the pin. */
  keys: string[];
  pin: string;
  reader: Pick<LaneReader, "masterAt" | "cache">;
  repository: Repository;
  dashboard: Dashboard;
  github: Pick<GitHub, "run" | "expandCommit">;
  pipeline: Pipeline;
  /** The lanes of the last snapshot. */
  previous: LaneRecord[];
  progress?: Progress;
}

export interface Attribution {
  /** Each key's measured points. A key is `unavailable` where the dashboard gave no answer that can be trusted. */
  lanes: Map<string, Result<PointPin[]>>;
  unmeasuredPoints: UnmeasuredPoints[];
  withdrawals: Departure[];
  findings: Finding[];
  remarks: string[];
}

interface FamilyReading {
  title: string;
  members: LaneOnCurve[];
  family: Result<Family>;
}

/** Goes from the dashboard's rows to their runs, and from each run's commit to the points that it measured. */
export async function attribute(inputs: AttributeInputs): Promise<Attribution> {
  const { metrics } = inputs.pipeline.dashboard;
  const readings = await readFamilies(inputs);
  const attributed = await Promise.all(
    readings.flatMap(({ members, family }) =>
      members.map(async (lane) => ({ lane, ...(await readLane(lane, family, inputs)) })),
    ),
  );
  attributed.sort((a, b) => compareText(a.lane.key, b.lane.key));
  const read = readings.flatMap(({ family, ...rest }) => (family.ok ? [{ family: family.value, ...rest }] : []));
  return {
    lanes: new Map(
      attributed.map(({ lane, matches }) => [lane.key, matches.ok ? success(pinsOf(matches.value, metrics)) : matches]),
    ),
    unmeasuredPoints: attributed.flatMap(({ lane, matches }) =>
      matches.ok ? unmeasuredPointsOf(lane, matches.value) : [],
    ),
    withdrawals: attributed.flatMap(({ lane, ...rows }) => withdrawalsOf(lane.key, rows)),
    findings: [
      ...unreadableFindings(unique(read.flatMap(({ family }) => family.unreadable))),
      ...read.flatMap(({ family, members }) => rowFindings(family, members)),
    ],
    remarks: unique(read.flatMap(({ family, title }) => rowRemarks(family, title))),
  };
}

async function readFamilies(inputs: AttributeInputs): Promise<FamilyReading[]> {
  const { keys, pin, reader, pipeline, progress } = inputs;
  if (keys.length === 0) return [];
  const master = await reader.masterAt(pin);
  const lanes = keys
    .toSorted(compareText)
    .map((key) => master.lane(key))
    .map((lane) => ({ ...lane, curve: curveOf(lane, pipeline.dashboard) }));
  progress?.("Reading the dashboard");
  const models = await readModels(unique(lanes.map(({ curve }) => curve.model)), inputs);
  const families = groupBy(lanes, ({ curve }) => familyOf(curve));
  const rows = [...models.values()].flatMap((model) => valueIfOk(model)?.current.rows ?? []);
  const findRun = await findRunsOf(
    rows.filter((row) => families.has(familyOf(row))),
    inputs,
  );
  const readings = [...families].map(async ([title, members]) => {
    const { curve } = members[0];
    const model = models.get(curve.model) ?? failure("the dashboard was not asked about its model");
    const family = model.ok ? await askDashboard(() => readFamily(curve, model.value, findRun, inputs)) : model;
    return { title, members, family };
  });
  return Promise.all(withProgress(readings, "Attributing runs", progress));
}

async function readLane(lane: LaneOnCurve, family: Result<Family>, inputs: AttributeInputs): Promise<LaneRows> {
  const rows = family.ok ? await askDashboard(() => rowsOfLane(lane, family.value, inputs)) : family;
  return rows.ok ? rows.value : { matches: rows, withdrawn: [] };
}

function withdrawalsOf(lane: string, { matches, withdrawn }: LaneRows): Departure[] {
  const fallback = valueIfOk(matches)?.filter(
    ({ origin }) => !withdrawn.some((point) => point.origin.run === origin.run),
  );
  const runs = unique(fallback?.map(({ origin }) => origin.run) ?? []);
  const rest = runs.length > 0 ? `; the lane now rests on run ${runs.join(", ")}` : "";
  return [...groupBy(withdrawn, ({ origin }) => origin.run).values()].map((points) => {
    const { run, pr } = points[0].origin;
    const reason = `the dashboard has withdrawn ${counted(points.length, "point")} of run ${run}${rest}`;
    return { lane, cause: "withdrawn", reason, pr, run, points: points.length };
  });
}
