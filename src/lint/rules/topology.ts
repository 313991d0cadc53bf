import { mismatchesOf, TOPOLOGY_MISMATCH } from "../../checks/topology.ts";
import { masterLine } from "../lines.ts";
import { fault, type LaneRule, observeEach } from "../rule.ts";

export const topology: LaneRule = {
  code: TOPOLOGY_MISMATCH.code,
  observe: (lane) =>
    observeEach(lane.points, (point) => {
      const { row, launch, engine } = point;
      return observeEach(mismatchesOf({ declared: row.declared, launch }, engine), async (mismatch) => [
        fault(await masterLine(lane, { row }), `The master config ${mismatch}.`, TOPOLOGY_MISMATCH.fix, point),
      ]);
    }),
};
