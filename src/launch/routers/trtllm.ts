import type { Role } from "../../model/launch.ts";
import { workerEndpoints } from "../placement.ts";
import { verbatimArgs } from "../recipe/arguments.ts";
import { yamlText } from "../recipe/file-text.ts";
import type { LaunchPart } from "../recipe/job.ts";
import type { Values } from "../recipe/support.ts";
import type { Router, RouterPlan } from "../router.ts";
import { routerEnv, routerProcess } from "./static.ts";

const PROGRAM = "trtllm-serve disaggregated";

export const trtllmRouter: Router = {
  id: "trtllm",
  engines: ["trtllm"],
  program: PROGRAM,
  recipe: { frontend: "trtllm_serve", front },
};

function front(plan: RouterPlan): LaunchPart | undefined {
  if (plan.workers.every(({ role }) => role === "agg")) return undefined;
  const { frontend } = plan.recipe;
  const name = "disaggregated.yaml";
  const config = {
    context_servers: servers(plan, "prefill", frontend.ctx_router),
    generation_servers: servers(plan, "decode", frontend.gen_router),
    hostname: "0.0.0.0",
    port: plan.port,
    ...frontend.server_config_extra,
  };
  return {
    processes: [routerProcess(PROGRAM, [["--config", name], ...verbatimArgs(frontend.args)], routerEnv(plan))],
    files: [{ name, content: yamlText(config) }],
  };
}

function servers({ workers }: RouterPlan, role: Role, router: Values | undefined): Values {
  const urls = workers
    .filter((worker) => worker.role === role)
    .flatMap((worker) => workerEndpoints(worker, { processes: workers }))
    .map(({ url }) => url.replace("http://", ""));
  return { num_instances: urls.length, urls, router };
}
