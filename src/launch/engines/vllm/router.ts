import { LaneError } from "../../../model/errors.ts";
import type { Arg, Process } from "../../../model/launch.ts";
import { quoteLiteral } from "../../../model/shell-quote.ts";
import { LOCAL, localPort } from "../../placement/ports.ts";
import { type WorkerEndpoint, workerEndpoints } from "../../placement.ts";
import { staticRouterArgs } from "../../recipe/static-router.ts";
import type { Command, RouterPlan } from "../../recipe/support.ts";
import { when } from "../../recipe/worker-flags.ts";
import { parallelSizes, servingUrls } from "./layout.ts";
import { DISCOVERY_PORT, registersWithRouter, usesNixl } from "./transfer.ts";

export function vllmRouter(plan: RouterPlan): Command {
  const { recipe, workers } = plan;
  const discovers = workers.every(({ args }) => registersWithRouter(args));
  if (!discovers && workers.some(({ role, args }) => role === "prefill" && !usesNixl(args))) {
    throw new LaneError("vllm-router is modelled only with prefill and decode transfer over NIXL or MoRI-IO");
  }
  const ranks = ranksPerUrl(workers);
  const defaults: Arg[] = [
    ...when(discovers, ["--kv-connector", "moriio"], ["--vllm-discovery-address", `0.0.0.0:${DISCOVERY_PORT}`]),
    ...when(ranks > 1, ["--intra-node-data-parallel-size", String(ranks)]),
    ["--worker-startup-timeout-secs", String(recipe.health_check.max_attempts * recipe.health_check.interval_seconds)],
  ];
  const args = staticRouterArgs(plan, {
    disaggregation: "--vllm-pd-disaggregation",
    defaults,
    endpoints: (worker) => (discovers ? [] : endpointsOf(worker, plan)),
  });
  return { words: ["vllm-router"], args, install: installLines(plan) };
}

/** The router can address single data-parallel ranks only where every worker fits a node. */
function ranksPerUrl(workers: Process[]): number {
  return workers.every(({ nodes }) => nodes === 1)
    ? Math.max(...workers.map(({ args }) => parallelSizes(args).data))
    : 1;
}

function endpointsOf(worker: Process, { workers, dataRanks }: RouterPlan): WorkerEndpoint[] {
  return workerEndpoints(worker, { processes: workers }).flatMap(({ url }, index) => {
    const rank = worker.instances?.[index]?.localRank ?? 0;
    const bootstrapPort = worker.role === "prefill" ? localPort(LOCAL.transferPort, rank, dataRanks) : undefined;
    return servingUrls(worker, url).map((each) => ({ url: each, bootstrapPort }));
  });
}

/** Where the image lacks the router, a setup script installs the release that the master config names. */
function installLines({ recipe, row: { router } }: RouterPlan): string[] {
  const isRelease = router?.name === "vllm-router" && /^\d+\./.test(router.version ?? "");
  if (!isRelease || !recipe.setup_script || recipe.frontend.container_image) return [];
  return [`pip install ${quoteLiteral(`vllm-router==${router.version}`)}`];
}
