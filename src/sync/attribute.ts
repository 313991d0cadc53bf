import type { LaneReader } from "../lanes/reader.ts";
import { compareText, groupBy, unique } from "../model/collections.ts";
import type { Finding, UnmeasuredPoints } from "../model/outcome.ts";
import type { Pipeline } from "../model/pipeline/index.ts";
import { withProgress } from "../model/progress.ts";
import type { Result } from "../model/result.ts";
import { failure, success, valueIfOk } from "../model/result.ts";
import type { LaneRecord, PointPin } from "../model/snapshot.ts";
import type { Progress } from "../model/workspace.ts";
import type { Dashboard } from "../sources/dashboard.ts";
import type { GitHub } from "../sources/github.ts";
import type { Repository } from "../sources/repository.ts";
import type { RowMatch } from "./attribute/assign.ts";
import { type Family, readFamily } from "./attribute/family.ts";
import { rowFindings, rowRemarks, unreadableFindings } from "./attribute/findings.ts";
import { reasonToHold } from "./attribute/hold.ts";
import { askDashboard, readModels } from "./attribute/models.ts";
import type { LaneOnCurve } from "./attribute/names.ts";
import { curveOf, familyOf } from "./attribute/names.ts";
import { pinsOf, unmeasuredPointsOf, withoutRemeasured } from "./attribute/pins.ts";
import { findRunsOf } from "./attribute/runs.ts";
import { whyUnmeasured } from "./attribute/unmeasured.ts";

export interface AttributeInputs {
  /** Readable keys of the master config at the pin. */
  keys: string[];
  pin: string;
  reader: Pick<LaneReader, "masterAt">;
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
      members.map(async (lane) => ({
        lane,
        matches: family.ok ? await matchesOf(lane, family.value, inputs) : family,
      })),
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

async function matchesOf(lane: LaneOnCurve, family: Family, inputs: AttributeInputs): Promise<Result<RowMatch[]>> {
  const before = inputs.previous
    .filter(({ key }) => key === lane.key)
    .flatMap(({ points }) => points.filter(({ status }) => status === "verified"));
  const doubt = await askDashboard(() => reasonToHold(lane, before, family));
  if (!doubt.ok) return doubt;
  if (doubt.value) return failure(doubt.value, "unavailable");
  const matches = withoutRemeasured(family.matches.filter(({ key }) => key === lane.key));
  return matches.length > 0 ? success(matches) : failure(await whyUnmeasured(lane, family), "unmeasured");
}
