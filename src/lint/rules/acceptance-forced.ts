import { fileLine, masterLine } from "../lines.ts";
import { type FileLine, type LaneRule, observeEach, type ReviewedLane, type ReviewedPoint } from "../rule.ts";

const NAMES_ACCEPTANCE = /ACC_LEN|ACCEPTED_TOKENS|acceptance.(length|rate)|SYNTHETIC_ACCEPT/i;

/** Where a point's forced length is written. */
export async function acceptanceLine(lane: ReviewedLane, { row, source, launch }: ReviewedPoint): Promise<FileLine> {
  const inSource = (wanted: string | RegExp): Promise<FileLine | undefined> =>
    fileLine(lane.tree, source.path, wanted, source.override);
  if (row.settings.SYNTHETIC_ACCEPTANCE_LENGTH) return masterLine(lane, { row });
  const length = launch.syntheticAcceptance ?? 0;
  const literal = Number.isInteger(length) ? undefined : await inSource(String(length));
  return literal ?? (await inSource(NAMES_ACCEPTANCE)) ?? masterLine(lane, { row });
}

/** Only AgentX simulates acceptance. */
export const acceptanceForced: LaneRule = {
  code: "acceptance-forced",
  observe: (lane) =>
    observeEach(
      lane.points.filter(({ row, launch }) => row.sequence && launch.syntheticAcceptance !== undefined),
      async (point) => [
        {
          verdict: "failed",
          text: `A fixed-sequence run forces an acceptance length of ${point.launch.syntheticAcceptance} (right: none).`,
          fix: "Remove the synthetic acceptance, or have the sign-off record a sanctioned exception.",
          ...{ at: await acceptanceLine(lane, point), row: point.row, concs: point.concs },
        },
      ],
    ),
};
