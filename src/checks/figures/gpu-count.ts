import { gpusOfLaunch } from "../../lanes/deployments.ts";
import { counted } from "../../model/plain-text.ts";
import { gpusOfWorker } from "../../upstream/runners.ts";
import type { FigureRule } from "./rule.ts";

export const gpuCount: FigureRule = {
  code: "gpu-count",
  fix: "Make the row's workers × TP × PP × PCP, or its gpus-per-worker, count every GPU, data-parallel replicas included.",
  faultOf({ launch, declared, engine }) {
    const stated = Object.values(declared).reduce((sum, role) => sum + role.workers * gpusOfWorker(role), 0);
    const taken = gpusOfLaunch(launch, engine);
    if (stated === taken) return undefined;
    const factor = Number((Math.max(stated, taken) / Math.min(stated, taken)).toFixed(2));
    return (
      `The master config counts ${counted(stated, "GPU")}, but the launch takes ${taken}, ` +
      `so the dashboard's throughput per GPU is ${factor} times too ${stated < taken ? "high" : "low"}.`
    );
  },
};
