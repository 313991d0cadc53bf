import { hasFlag, withArg, withoutFlags } from "../../../model/args.ts";
import type { Arg } from "../../../model/launch.ts";
import { LOCAL, RENDEZVOUS_PORT } from "../../placement/ports.ts";
import { headAddress } from "../../placement.ts";
import { oneOfEach, workerArgs } from "../../recipe/arguments.ts";
import type { WorkerCommand, WorkerPlan } from "../../recipe/support.ts";
import { kvEventsArgs, modeArgs, when } from "../../recipe/worker-flags.ts";
import { requestPlaneArgs, usesDynamo, withOwnKvEventsPort } from "../../routers/dynamo/workers.ts";

const BOOTSTRAP_PORT: Arg = ["--disaggregation-bootstrap-port", LOCAL.bootstrapPort];

export function sglangWorker(plan: WorkerPlan): WorkerCommand {
  const { recipe, role, settings, nodes } = plan;
  const launcher: Arg[] = [
    ["--model-path", plan.checkpoint],
    ["--served-model-name", plan.servedName],
    ["--host", "0.0.0.0"],
    ["--port", LOCAL.port],
    ...when(recipe.schema === 2 && !("enable-metrics" in settings.args), ["--enable-metrics"]),
    ...modeArgs(plan),
    ...when(recipe.schema === 2 && role !== "agg" && !usesDynamo(plan), ["--skip-server-warmup"]),
    ...when(role === "prefill", BOOTSTRAP_PORT),
    ...when(
      nodes > 1,
      ["--dist-init-addr", `${headAddress(role)}:${RENDEZVOUS_PORT}`],
      ["--nnodes", String(nodes)],
      ["--node-rank", "$NODE_RANK"],
    ),
    ...requestPlaneArgs(plan),
    ...kvEventsArgs(plan),
  ];
  return {
    words: ["python3", "-m", usesDynamo(plan) ? "dynamo.sglang" : "sglang.launch_server"],
    args: oneOfEach([...launcher, ...statedArgs(plan)]),
    bookkeeping: ["--nccl-port", ...(usesDynamo(plan) ? ["--dump-config-to"] : [])],
  };
}

/** The recipe's flags, with portable ports. */
function statedArgs(plan: WorkerPlan): Arg[] {
  const placed = ["--model-path", "--served-model-name", "--host", "--port", "--nccl-port"];
  const stated = withoutFlags(workerArgs(plan.settings.args), ...placed);
  const args = hasFlag(stated, BOOTSTRAP_PORT[0]) ? withArg(stated, BOOTSTRAP_PORT) : stated;
  return withOwnKvEventsPort(plan, args);
}
