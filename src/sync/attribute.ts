import { compareText, groupBy, unique } from "../model/collections.ts";
import { LaneError } from "../model/errors.ts";
import type { Finding, Skipped, UnmeasuredPoints } from "../model/outcome.ts";
import type { PointPin } from "../model/snapshot.ts";
import { DashboardError } from "../sources/dashboard.ts";
import { type Family, readFamily } from "./attribute/family.ts";
import { rowFindings, rowRemarks, unreadableFindings } from "./attribute/findings.ts";
import { reasonToHold } from "./attribute/hold.ts";
import type { AttributeInputs } from "./attribute/inputs.ts";
import { readModels } from "./attribute/models.ts";
import { curveOf, familyOf, type LaneAtPin } from "./attribute/names.ts";
import { pinsOf, unmeasuredPointsOf, withoutRemeasured } from "./attribute/pins.ts";
import { findRunsOf } from "./attribute/runs.ts";
import { whyUnmeasured } from "./attribute/unmeasured.ts";

/** Every key asked for is in exactly one of `measured`, `unmeasured` and `failed`. */
export interface Attribution {
  measured: Map<string, PointPin[]>;
  unmeasured: Skipped[];
  unmeasuredPoints: UnmeasuredPoints[];
  /** Lanes that the dashboard gave no trustworthy answer for, with the reason. */
  failed: Map<string, string>;
  findings: Finding[];
  remarks: string[];
}

type Outcome = { key: string } & (
  | { pins: PointPin[]; missing: UnmeasuredPoints[] }
  | { unmeasured: string }
  | { failed: string }
);

/** Goes from the dashboard's rows to their runs, and from each run's commit to the points that it measured. */
export async function attribute(inputs: AttributeInputs): Promise<Attribution> {
  const { lanes, unreadable } = await lanesAtPin(inputs);
  const families = await readFamilies(lanes, inputs);
  const outcomes = families.flatMap(({ members, family }) => members.map((lane) => outcomeOf(lane, family, inputs)));
  const read = families.flatMap(({ family, ...rest }) => (typeof family === "string" ? [] : [{ family, ...rest }]));
  const findings = [
    ...unreadableFindings(unique(read.flatMap(({ family }) => family.unreadable))),
    ...read.flatMap(({ family, members }) => rowFindings(family, members)),
  ];
  const remarks = unique(read.flatMap(({ family, title }) => rowRemarks(family, title)));
  return { ...byOutcome([...unreadable, ...(await Promise.all(outcomes))]), findings, remarks };
}

/** Each family of the lanes, or why the dashboard did not give it. */
async function readFamilies(
  lanes: LaneAtPin[],
  inputs: AttributeInputs,
): Promise<{ title: string; members: LaneAtPin[]; family: Family | string }[]> {
  if (lanes.length === 0) return [];
  inputs.progress?.("Reading the dashboard");
  const models = await readModels(unique(lanes.map(({ curve }) => curve.model)), inputs);
  const families = groupBy(lanes, ({ curve }) => familyOf(curve));
  const rows = [...models.values()].flatMap((model) => ("current" in model ? model.current.rows : []));
  const findRun = await findRunsOf(
    rows.filter((row) => families.has(familyOf(row))),
    inputs,
  );
  let done = 0;
  return Promise.all(
    [...families].map(async ([title, members]) => {
      const { curve } = members[0];
      const model = models.get(curve.model);
      const family =
        model && "current" in model ? await orReason(readFamily(curve, model, findRun, inputs)) : `${model?.message}`;
      inputs.progress?.("Attributing runs", ++done, families.size);
      return { title, members, family };
    }),
  );
}

async function lanesAtPin(inputs: AttributeInputs): Promise<{ lanes: LaneAtPin[]; unreadable: Outcome[] }> {
  const master = await inputs.reader.masterAt(inputs.pin);
  const lanes: LaneAtPin[] = [];
  const unreadable: Outcome[] = [];
  for (const key of inputs.keys.toSorted(compareText)) {
    try {
      const lane = master.lane(key);
      lanes.push({ ...lane, curve: curveOf(lane, inputs.pipeline.dashboard) });
    } catch (error) {
      if (!(error instanceof LaneError)) throw error;
      unreadable.push({ key, failed: error.message });
    }
  }
  return { lanes, unreadable };
}

async function orReason<T>(work: Promise<T>): Promise<T | string> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof DashboardError) return error.message;
    throw error;
  }
}

async function outcomeOf(lane: LaneAtPin, family: Family | string, inputs: AttributeInputs): Promise<Outcome> {
  const { key } = lane;
  if (typeof family === "string") return { key, failed: family };
  const before = inputs.previous
    .filter((plan) => plan.key === key)
    .flatMap((plan) => plan.points.filter((point) => point.status === "verified"));
  const failed = await orReason(reasonToHold(lane, before, family));
  if (failed) return { key, failed };
  const matches = withoutRemeasured(family.matches.filter((match) => match.key === key));
  if (matches.length === 0) return { key, unmeasured: await whyUnmeasured(lane, family) };
  return { key, pins: pinsOf(matches, inputs.pipeline.dashboard.metrics), missing: unmeasuredPointsOf(lane, matches) };
}

function byOutcome(outcomes: Outcome[]): Omit<Attribution, "findings" | "remarks"> {
  const sorted = outcomes.toSorted((a, b) => compareText(a.key, b.key));
  const measured = sorted.filter((each) => "pins" in each);
  return {
    measured: new Map(measured.map(({ key, pins }) => [key, pins])),
    unmeasured: sorted
      .filter((each) => "unmeasured" in each)
      .map(({ key, unmeasured }) => ({ lane: key, kind: "unmeasured", reason: unmeasured })),
    unmeasuredPoints: measured.flatMap(({ missing }) => missing),
    failed: new Map(sorted.filter((each) => "failed" in each).map(({ key, failed }) => [key, failed])),
  };
}
