import type { Arg, Process } from "../../model/launch.ts";
import type { WorkerEndpoint } from "../placement.ts";
import { repeatedArgs, verbatimArgs } from "./arguments.ts";
import type { RouterPlan } from "./support.ts";

interface RouterDialect {
  /** The flag that turns on prefill and decode routing. */
  disaggregation: string;
  /** What the launcher adds unless the recipe sets it. */
  defaults?: Arg[];
  endpoints(worker: Process): WorkerEndpoint[];
}

/** The flags of a router that is given its workers' addresses. */
export function staticRouterArgs({ recipe, port, workers }: RouterPlan, dialect: RouterDialect): Arg[] {
  const stated = (recipe.schema === 1 ? verbatimArgs : repeatedArgs)(recipe.frontend.args);
  const placed: Arg[] = [
    ["--host", "0.0.0.0"],
    ["--port", String(port)],
  ];
  return [
    ...placed,
    ...notIn(stated, dialect.defaults ?? []),
    ...notIn(placed, stated),
    ...notIn(stated, workerArgs(workers, dialect)),
  ];
}

function workerArgs(workers: Process[], { disaggregation, endpoints }: RouterDialect): Arg[] {
  if (workers.every(({ role }) => role === "agg")) {
    return [["--worker-urls", ...workers.flatMap(endpoints).map(({ url }) => url)]];
  }
  const addresses = workers.flatMap((worker) =>
    endpoints(worker).map(({ url, bootstrapPort }): Arg => {
      return bootstrapPort ? [`--${worker.role}`, url, bootstrapPort] : [`--${worker.role}`, url];
    }),
  );
  return [[disaggregation], ...addresses];
}

function notIn(others: Arg[], args: Arg[]): Arg[] {
  return args.filter(([flag]) => !others.some(([other]) => other === flag));
}
