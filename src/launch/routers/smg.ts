import { flagValue } from "../../model/args.ts";
import { LaneError } from "../../model/errors.ts";
import type { Arg } from "../../model/launch.ts";
import { textOf } from "../engines/flags.ts";
import { handshakeOf } from "../engines/tokenspeed.ts";
import type { LaunchPart } from "../recipe/job.ts";
import { when } from "../recipe/worker-flags.ts";
import type { Router, RouterPlan } from "../router.ts";
import { type StaticRouter, setupNotes, submittedRouter } from "./static.ts";

/** The addresses are the gateway's own, which its headless workers dial. */
const COMMAND: StaticRouter = {
  cmd: "smg launch",
  disaggregation: "--pd-disaggregation",
  endpoints(worker) {
    const { host, port } = handshakeOf(worker);
    return [{ url: `tcp://${host}:${port}` }];
  },
};

/** The Shepherd Model Gateway. */
export const smg: Router = {
  id: "smg",
  engines: ["tokenspeed"],
  program: COMMAND.cmd,
  // No worker becomes ready before the gateway listens.
  recipe: { frontend: "smg", startsBeforeWorkers: true, front },
};

function front(plan: RouterPlan): LaunchPart {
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
  return { processes: [submittedRouter(COMMAND, plan, defaults)], notes: setupNotes(plan) };
}
