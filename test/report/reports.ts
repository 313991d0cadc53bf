import { heldLanes } from "../../src/model/lanes.ts";
import { reportSchema } from "../../src/model/report.ts";
import { buildReport } from "../../src/report/build-report.ts";
import { aLane, aLaunch, anOutput, aPage, aPoint, aWorker } from "../support/builders.ts";
import { anOutcome } from "../targets/site/outcome.ts";

export const outputOf = (lanes, page = {}) => anOutput({ pages: [aPage({ lanes, ...page })] });
export const aFinding = (message) => ({
  code: "topology-mismatch",
  lane: "a",
  message,
  fix: "Correct the master config.",
});
export const aCheck = (name, findings = [], more = {}) => ({
  name,
  description: "d",
  passed: 3,
  failed: findings.length,
  unchecked: [],
  findings,
  ...more,
});

export function anOverlay(pr, overrides = {}) {
  const lists = {
    added: [],
    changed: ["a"],
    retired: [],
    stale: [],
    alreadyOnMain: [],
    wouldUndo: [],
    hides: [],
    remarks: [],
  };
  return { pr, head: "2".repeat(40), state: "open", applied: true, pages: ["heron"], ...lists, ...overrides };
}

export function reportOf({ before = anOutput(), after = before, report, ...outcome } = {}) {
  const base = { label: "git HEAD", output: before ?? undefined, report };
  const whole = anOutcome({ held: heldLanes(after), regressionPercent: 5, ...outcome });
  return reportSchema.parse(buildReport({ base, output: after, outcome: whole }));
}

export const pointWith = (conc, args, point = {}) =>
  aPoint({ concs: [conc].flat(), launch: aLaunch({ processes: [aWorker({ args })] }), ...point });

/** The report of one lane whose points change. */
export const reportOfPoints = (before, after, { lane = {}, ...outcome } = {}) =>
  reportOf({
    before: outputOf([aLane({ points: before })]),
    after: outputOf([aLane({ points: after, ...lane })]),
    ...outcome,
  });
