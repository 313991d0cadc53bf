import { type FileLine, fileLine, masterLine } from "../lines.ts";
import { fault, type LaneRule, observeEach, type ReviewedLane, type ReviewedPoint } from "../rule.ts";

const NAMES_ACCEPTANCE = /ACC_LEN|ACCEPTED_TOKENS|acceptance.(length|rate)|SYNTHETIC_ACCEPT/i;

/** Where a point's forced length is written. */
export async function acceptanceLine(lane: ReviewedLane, { row, source, launch }: ReviewedPoint): Promise<FileLine> {
  const inSource = (wanted: string | RegExp): Promise<FileLine | undefined> =>
    fileLine(lane.tree, source.path, wanted, source.override);
  const setting = "SYNTHETIC_ACCEPTANCE_LENGTH";
  if (row.settings[setting]) return masterLine(lane, { row, setting });
  const length = launch.syntheticAcceptance ?? 0;
  const literal = Number.isInteger(length) ? undefined : await inSource(String(length));
  return literal ?? (await inSource(NAMES_ACCEPTANCE)) ?? masterLine(lane, { row });
}

/** Only AgentX simulates acceptance. */
export const acceptanceForced: LaneRule = {
  code: "acceptance-forced",
  observe: (lane) =>
    observeEach(lane.points, async (point) => {
      const length = point.launch.syntheticAcceptance;
      if (!point.row.sequence || length === undefined) return [];
      const text = `A fixed-sequence run forces an acceptance length of ${length} (right: none).`;
      const fix = "Remove the synthetic acceptance, or have the sign-off record a sanctioned exception.";
      return [fault(await acceptanceLine(lane, point), text, fix, point)];
    }),
};
