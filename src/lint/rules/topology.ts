import { mismatchesOf, TOPOLOGY_MISMATCH } from "../../checks/topology.ts";
import { masterLine } from "../lines.ts";
import { type LaneRule, observeEach } from "../rule.ts";

export const topology: LaneRule = {
  code: TOPOLOGY_MISMATCH.code,
  observe: (lane) =>
    observeEach(lane.points, ({ row, concs, launch, engine }) =>
      observeEach(mismatchesOf({ declared: row.declared, launch }, engine), async (mismatch) => [
        {
          verdict: "failed",
          text: `The master config ${mismatch}.`,
          fix: TOPOLOGY_MISMATCH.fix,
          ...{ at: await masterLine(lane, { row }), row, concs },
        },
      ]),
    ),
};
