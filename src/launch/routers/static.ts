import type { Arg, Note, Process } from "../../model/launch.ts";
import { PUBLIC_PORT, type WorkerEndpoint } from "../placement.ts";
import { repeatedArgs, verbatimArgs } from "../recipe/arguments.ts";
import type { RouterPlan } from "../router.ts";

/** The command line of a router that is given its workers' addresses at start. */
export interface StaticRouter {
  cmd: string;
  /** The flag that turns on prefill and decode routing. */
  disaggregation: string;
  endpoints(worker: Process, workers: Process[]): WorkerEndpoint[];
}

export function routerProcess(cmd: string, args: Arg[], env: Process["env"] = {}): Process {
  return { kind: "router", count: 1, cmd, args, env, removed: [] };
}

/** Whether the router picks any role's workers by one of these policies. */
export function usesPolicy({ args }: Process, ...policies: string[]): boolean {
  return args.some(([flag, value = ""]) => /^--(prefill-|decode-)?policy$/.test(flag) && policies.includes(value));
}

export function routerEnv({ recipe }: RouterPlan): Process["env"] {
  return { ...(recipe.schema === 2 && recipe.environment), ...recipe.frontend.env };
}

/** The router as srt-slurm starts it, with `defaults` for the flags that the recipe does not set. */
export function submittedRouter(router: StaticRouter, plan: RouterPlan, defaults: Arg[] = []): Process {
  const stated = (plan.recipe.schema === 1 ? verbatimArgs : repeatedArgs)(plan.recipe.frontend.args);
  const placed = listenArgs(plan.port);
  const addresses = addressArgs(router, plan.workers);
  const args = [...placed, ...notIn(stated, defaults), ...notIn(placed, stated), ...notIn(stated, addresses)];
  return routerProcess(router.cmd, args, routerEnv(plan));
}

/** The router of a derived launch, which sends a request where its prefix is cached. */
export function derivedRouter(router: StaticRouter, workers: Process[], extra: Arg[] = []): Process {
  const policy: Arg = ["--policy", "cache_aware"];
  return routerProcess(router.cmd, [...listenArgs(PUBLIC_PORT), policy, ...extra, ...addressArgs(router, workers)]);
}

/** For a router whose container srt-slurm prepares like a worker's. */
export function setupNotes({ recipe }: RouterPlan): Note[] {
  const text = "The setup script also ran in the router's container, before its command.";
  return recipe.setup_script ? [{ code: "router-setup", text, process: "router" }] : [];
}

export function listenArgs(port: number): Arg[] {
  return [
    ["--host", "0.0.0.0"],
    ["--port", String(port)],
  ];
}

function addressArgs({ disaggregation, endpoints }: StaticRouter, workers: Process[]): Arg[] {
  const of = (role: string): WorkerEndpoint[] =>
    workers.filter((worker) => (worker.role ?? "agg") === role).flatMap((worker) => endpoints(worker, workers));
  if (!workers.some(({ role }) => role === "prefill")) return [["--worker-urls", ...of("agg").map(({ url }) => url)]];
  return [
    [disaggregation],
    ...of("prefill").map(
      ({ url, bootstrapPort }): Arg => ["--prefill", url, ...(bootstrapPort ? [bootstrapPort] : [])],
    ),
    ...of("decode").map(({ url }): Arg => ["--decode", url]),
  ];
}

function notIn(others: Arg[], args: Arg[]): Arg[] {
  return args.filter(([flag]) => !others.some(([other]) => other === flag));
}
