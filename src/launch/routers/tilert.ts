import { LaneError } from "../../model/errors.ts";
import type { Arg, Note } from "../../model/launch.ts";
import { HTTP_PORT_FLAG } from "../engines/tilert.ts";
import { LOCAL, localPort } from "../placement/ports.ts";
import { workerEndpoints } from "../placement.ts";
import { repeatedArgs } from "../recipe/arguments.ts";
import type { LaunchPart } from "../recipe/job.ts";
import type { Router, RouterPlan } from "../router.ts";
import { listenArgs, routerEnv, routerProcess, setupNotes } from "./static.ts";

const PROGRAM = "tilert.pd_vllm.pd_router";

const RUST_FRONT_NOTE: Note = {
  code: "router-supervisor",
  process: "router",
  text: "If its Rust front fails, the router's supervisor logs FALLBACK and serves from Python. The benchmark made that an error, so its figures are those of the Rust front.",
};

export const tilertRouter: Router = {
  id: "tilert",
  engines: ["tilert"],
  program: PROGRAM,
  recipe: { frontend: "tilert-router", front },
};

function front(plan: RouterPlan): LaunchPart {
  const { workers: processes, dataRanks } = plan;
  const [prefill, decode] = ["prefill", "decode"].map((name) => processes.find(({ role }) => role === name));
  if (!prefill || !decode) throw new LaneError("tilert-router needs prefill and decode workers");
  const prefillUrls = workerEndpoints(prefill, { processes })
    .map(({ url }) => url)
    .join();
  const decoders = workerEndpoints(decode, { processes }, HTTP_PORT_FLAG).map(({ url }, index) => {
    const controlPort = localPort(LOCAL.transferPort, decode.instances?.[index]?.localRank ?? 0, dataRanks);
    return url.replace("http://", "").replace(":", `:${controlPort}:`);
  });
  // This key is no flag: it has the launcher start the router under a supervisor.
  const { "rust-front": hasRustFront, ...stated } = plan.recipe.frontend.args;
  const cmd = `${hasRustFront ? "python3 -m tilert.pd_vllm.rs_front_sup " : ""}python3 -m ${PROGRAM}`;
  const args: Arg[] = [
    ...listenArgs(plan.port),
    ...repeatedArgs(stated),
    ["--vllm-url", prefillUrls],
    ["--decode", ...decoders],
  ];
  return {
    processes: [routerProcess(cmd, args, { ...routerEnv(plan), TILERT_ROUTER_P_URLS: prefillUrls })],
    notes: [...setupNotes(plan), ...(hasRustFront ? [RUST_FRONT_NOTE] : [])],
  };
}
