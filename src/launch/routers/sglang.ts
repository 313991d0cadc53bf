import { hasFlag, workersOf } from "../../model/args.ts";
import { workerEndpoints } from "../placement.ts";
import type { Router } from "../router.ts";
import { derivedRouter, type StaticRouter, submittedRouter, usesPolicy } from "./static.ts";

const COMMAND: StaticRouter = {
  cmd: "python3 -m sglang_router.launch_router",
  disaggregation: "--pd-disaggregation",
  endpoints: (worker, processes) =>
    workerEndpoints(worker, { processes }).map((endpoint) =>
      hasFlag(worker.args, "--grpc-mode") ? { ...endpoint, url: endpoint.url.replace("http", "grpc") } : endpoint,
    ),
};

export const sglangRouter: Router = {
  id: "sglang",
  engines: ["sglang"],
  program: "sglang_router.launch_router",
  sessionHeader: (router) => (usesPolicy(router, "consistent_hashing", "manual") ? "X-SMG-Routing-Key" : undefined),
  recipe: { frontend: "sglang-router", front: (plan) => ({ processes: [submittedRouter(COMMAND, plan)] }) },
  addTo: (plain) => ({ ...plain, processes: [...plain.processes, derivedRouter(COMMAND, workersOf(plain))] }),
};
