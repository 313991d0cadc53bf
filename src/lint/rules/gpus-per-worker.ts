import { gpuCount } from "../../checks/figures/gpu-count.ts";
import { engineOfRole } from "../../launch/engine.ts";
import { workersOf } from "../../model/args.ts";
import { masterLine } from "../lines.ts";
import { fault, type LaneRule, observeEach } from "../rule.ts";

/** The launcher allots what `gpus-per-worker` says, so only the command's own sizes can disagree with it. */
export const gpusPerWorker: LaneRule = {
  code: gpuCount.code,
  observe: (lane) =>
    observeEach(lane.points, (point) => {
      const { row, launch, engine } = point;
      return observeEach(workersOf(launch), async (worker) => {
        const { role = "agg" } = worker;
        const { gpusPerWorker: stated, dwdp } = row.declared[role] ?? {};
        const used = engineOfRole(engine, role).topology(worker, launch.files).gpus;
        // No engine's topology counts the ranks of DWDP.
        if (!stated || dwdp || stated === used) return [];
        const text = `The row's gpus-per-worker is ${stated} for the ${role} role (right: ${used}, which its command uses).`;
        return [
          fault(await masterLine(lane, { row }), text, "Correct the row, or the command's parallel sizes.", point),
        ];
      });
    }),
};
