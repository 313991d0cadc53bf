import { workersOf } from "../../model/args.ts";
import { unique } from "../../model/collections.ts";
import { LaneError } from "../../model/errors.ts";
import type { Arg, Note, Process } from "../../model/launch.ts";
import { quoteLiteral } from "../../model/shell-quote.ts";
import { parallelSizes, servingUrls } from "../engines/vllm/layout.ts";
import { DISCOVERY_PORT, registersWithRouter, transfersByMooncake, usesNixl } from "../engines/vllm/transfer.ts";
import { LOCAL, localPort } from "../placement/ports.ts";
import { type WorkerEndpoint, workerEndpoints } from "../placement.ts";
import type { LaunchPart } from "../recipe/job.ts";
import { when } from "../recipe/worker-flags.ts";
import type { Router, RouterPlan, Serving } from "../router.ts";
import { derivedRouter, type StaticRouter, submittedRouter, usesPolicy } from "./static.ts";

const COMMAND: StaticRouter = {
  cmd: "vllm-router",
  disaggregation: "--vllm-pd-disaggregation",
  endpoints: (worker, processes) =>
    workerEndpoints(worker, { processes }).flatMap(({ url }) =>
      servingUrls(worker, url).map((each) => ({ url: each })),
    ),
};

const MOONCAKE_NOTE: Note = {
  code: "router-start",
  process: "router",
  text: "Start the router only when every worker answers /health. It asks each prefill worker for its engine ids once, and without them decode recomputes every prompt.",
};

export const vllmRouter: Router = {
  id: "vllm",
  engines: ["vllm"],
  program: COMMAND.cmd,
  sessionHeader: (router) => (usesPolicy(router, "consistent_hash") ? "X-Session-ID" : undefined),
  recipe: { frontend: "vllm-router", front },
  addTo,
};

function front(plan: RouterPlan): LaunchPart {
  const { recipe, workers } = plan;
  const discovers = workers.every(({ args }) => registersWithRouter(args));
  const usesMooncake = transfersByMooncake(recipe);
  if (!discovers && !usesMooncake && workers.some(({ role, args }) => role === "prefill" && !usesNixl(args))) {
    throw new LaneError("vllm-router is modelled only with prefill and decode transfer over NIXL, MoRI-IO or Mooncake");
  }
  const ranks = ranksPerUrl(workers);
  const defaults: Arg[] = [
    ...when(discovers, ["--kv-connector", "moriio"], ["--vllm-discovery-address", `0.0.0.0:${DISCOVERY_PORT}`]),
    ...when(usesMooncake, ["--kv-connector", "mooncake"]),
    ...when(ranks > 1, ["--intra-node-data-parallel-size", String(ranks)]),
    ["--worker-startup-timeout-secs", String(recipe.health_check.max_attempts * recipe.health_check.interval_seconds)],
  ];
  const endpoints = (worker: Process): WorkerEndpoint[] => (discovers ? [] : withTransferPorts(worker, plan));
  return {
    processes: [submittedRouter({ ...COMMAND, endpoints }, plan, defaults)],
    install: installLines(plan),
    notes: usesMooncake ? [MOONCAKE_NOTE] : [],
  };
}

/** The router can address single data-parallel ranks only where every worker fits a node. */
function ranksPerUrl(workers: Process[]): number {
  return workers.every(({ nodes }) => nodes === 1)
    ? Math.max(...workers.map(({ args }) => parallelSizes(args).data))
    : 1;
}

function withTransferPorts(worker: Process, { recipe, workers, dataRanks }: RouterPlan): WorkerEndpoint[] {
  const port = transfersByMooncake(recipe) ? LOCAL.bootstrapPort : LOCAL.transferPort;
  return workerEndpoints(worker, { processes: workers }).flatMap(({ url }, index) => {
    const bootstrapPort = localPort(port, worker.instances?.[index]?.localRank ?? 0, dataRanks);
    return servingUrls(worker, url).map((each) => ({ url: each, bootstrapPort }));
  });
}

/** Where the image lacks the router, a setup script installs the release that the master config names. */
function installLines({ recipe, row: { router } }: RouterPlan): string[] {
  const isRelease = router?.name === "vllm-router" && /^\d+\./.test(router.version ?? "");
  if (!isRelease || !recipe.setup_script || recipe.frontend.container_image) return [];
  return [`pip install ${quoteLiteral(`vllm-router==${router.version}`)}`];
}

function addTo(plain: Serving): Serving {
  const workers = workersOf(plain);
  const [ranks = 1, ...otherSizes] = unique(workers.map(({ args }) => parallelSizes(args).data));
  if (ranks === 1 && workers.flatMap((worker) => COMMAND.endpoints(worker, workers)).length === 1) return plain;
  // One flag gives the ranks behind every URL, so it is only right where all workers are alike.
  const routesToRanks = ranks > 1 && otherSizes.length === 0 && workers.every(({ nodes = 1 }) => nodes === 1);
  const router = derivedRouter(
    COMMAND,
    workers,
    when(routesToRanks, ["--intra-node-data-parallel-size", String(ranks)]),
  );
  return { processes: [...plain.processes, router], install: unique([...plain.install, "pip install vllm-router"]) };
}
