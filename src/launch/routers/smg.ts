import { flagValue, hasFlag } from "../../model/args.ts";
import { LaneError } from "../../model/errors.ts";
import type { Arg, Process } from "../../model/launch.ts";
import { textOf } from "../engines/flags.ts";
import { handshakeOf } from "../engines/tokenspeed.ts";
import { workerEndpoints } from "../placement.ts";
import { when } from "../recipe/worker-flags.ts";
import type { Router, RouterPlan } from "../router.ts";
import { type StaticRouter, setupNotes, submittedRouter } from "./static.ts";

const OVER_HTTP: StaticRouter = {
  cmd: "smg launch",
  disaggregation: "--pd-disaggregation",
  endpoints: (worker, processes) => workerEndpoints(worker, { processes }),
};

/** The addresses are the gateway's own, which TokenSpeed's headless workers dial. */
const DIALLED: StaticRouter = {
  ...OVER_HTTP,
  endpoints(worker) {
    const { host, port } = handshakeOf(worker);
    return [{ url: `tcp://${host}:${port}` }];
  },
};

/** The Shepherd Model Gateway. */
export const smg: Router = {
  id: "smg",
  engines: ["tokenspeed", "sglang", "vllm"],
  program: OVER_HTTP.cmd,
  recipe: {
    frontend: "smg",
    startsBeforeWorkers: isDialled,
    front: (plan) => ({
      processes: [isDialled(plan.engine) ? dialled(plan) : overHttp(plan)],
      notes: setupNotes(plan),
    }),
  },
};

function isDialled(engine: string): boolean {
  return engine === "tokenspeed";
}

function overHttp(plan: RouterPlan): Process {
  const usesGrpc = ({ role, args }: Process): boolean =>
    (plan.engine === "vllm" && role === "prefill") || hasFlag(args, "--grpc-mode", "--grpc");
  if (plan.workers.some(usesGrpc)) {
    throw new LaneError("smg over gRPC, which vLLM's prefill and decode workers need, is not modelled");
  }
  return submittedRouter(OVER_HTTP, plan);
}

function dialled(plan: RouterPlan): Process {
  const { frontend } = plan.recipe;
  if (frontend.enable_multiple_frontends || frontend.placement.node !== "head") {
    throw new LaneError("TokenSpeed needs one smg frontend, on the head node");
  }
  const args = plan.workers.flatMap((worker) => worker.args);
  const model = textOf(frontend.args.model) ?? flagValue(args, "--model") ?? "";
  const servedName = flagValue(args, "--served-model-name");
  const tokenizer = flagValue(args, "--tokenizer") ?? "";
  const defaults: Arg[] = [
    ["--backend", "tokenspeed"],
    ["--model", model],
    ...when(servedName !== model, ["--model-alias", `${servedName}=${model}`]),
    ...when(tokenizer, ["--tokenizer-path", tokenizer]),
  ];
  return submittedRouter(DIALLED, plan, defaults);
}
