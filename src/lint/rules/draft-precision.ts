import { draftOf } from "../../lanes/labels.ts";
import { withHyphens } from "../../launch/engines/flags.ts";
import { workersOf } from "../../model/args.ts";
import { fileLine, masterLine } from "../lines.ts";
import {
  doubt,
  evidence,
  type LaneRule,
  type Observation,
  observeEach,
  type ReviewedLane,
  type ReviewedPoint,
} from "../rule.ts";

const OFF = /^(|0|false|no?|off)$/i;

export const draftPrecision: LaneRule = {
  code: "draft-precision",
  observe: (lane) =>
    observeEach(lane.points, async (point) => {
      const settings = settingsOf(point);
      const faults = await observeEach(settings, (setting) => prohibition(lane, point, setting));
      const draft = draftOf(point.launch, point.engine);
      if (faults.length > 0 || !draft) return faults;
      const leads = settings.filter(([name]) => lane.facts.draftPrecisionLeads.includes(name));
      return leads.length > 0
        ? leads.map(([name]) =>
            doubt(`${name} is set. Only the image's source tells whether it lowers the draft's precision.`),
          )
        : [
            evidence(
              `No listed setting changes the precision of ${draft.draftModel ?? "the checkpoint's own draft head"}.`,
            ),
          ];
    }),
};

/** The flags and variables that are on. The workers inherit the row's settings. */
function settingsOf({ row, launch }: ReviewedPoint): [name: string, value: string][] {
  return workersOf(launch)
    .flatMap(({ args, env }) => [
      ...withHyphens(args).map(([flag, value = "on"]): [string, string] => [flag, value]),
      ...Object.entries({ ...row.settings, ...env }),
    ])
    .filter(([, value]) => !OFF.test(value));
}

async function prohibition(
  lane: ReviewedLane,
  { row, concs, source }: ReviewedPoint,
  [name, value]: [string, string],
): Promise<Observation[]> {
  const [, rule] = Object.entries(lane.facts.prohibitedVariables).find(([each]) => each === name) ?? [];
  if (!rule) return [];
  if (rule.since && lane.day < rule.since) return [evidence(`${name} is on, and prohibited only from ${rule.since}.`)];
  return [
    {
      verdict: "failed",
      text: `${name} is ${value}, which is prohibited: ${rule.reason} (right: unset or 0).`,
      fix: "Remove it, and measure again.",
      at: (await fileLine(lane.tree, source.path, name, source.override)) ?? (await masterLine(lane, { row })),
      ...{ row, concs },
    },
  ];
}
