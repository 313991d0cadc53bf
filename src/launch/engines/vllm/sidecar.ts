import { flagValue, hasFlag, withoutFlags } from "../../../model/args.ts";
import { LaneError } from "../../../model/errors.ts";
import type { Arg } from "../../../model/launch.ts";
import { LOCAL } from "../../placement/ports.ts";
import { oneOfEach, splitCommandLine } from "../../recipe/arguments.ts";
import type { SidecarCommand, WorkerCommand, WorkerPlan } from "../../recipe/support.ts";
import { kvEventsArgs, modeArgs, when } from "../../recipe/worker-flags.ts";
import { parallelSizes, type RankLayout } from "./layout.ts";

const HYBRID_FLAGS = ["--data-parallel-start-rank", "--data-parallel-hybrid-lb"];
const SERVING_FLAGS = ["--host", "--port", "--grpc-port", "--api-server-count"];

/** In Dynamo's sidecar mode, vLLM's Rust server takes gRPC requests from a small Dynamo process on its node. */
export function withSidecar(plan: WorkerPlan, layout: RankLayout, engineArgs: Arg[]): WorkerCommand {
  const isHybrid = hasFlag(layout.args, "--data-parallel-hybrid-lb");
  if (!isHybrid && parallelSizes(engineArgs).data > 1) {
    throw new LaneError("Dynamo's sidecar mode is modelled only for data-parallel ranks that share a process per node");
  }
  const isSpread = plan.nodes > 1;
  const isReplica = isSpread && !isHybrid;
  const args = oneOfEach([
    ["--served-model-name", plan.servedName],
    ["--host", "0.0.0.0"],
    ["--port", LOCAL.port],
    ["--grpc-port", LOCAL.grpcPort],
    ...(isSpread ? layout.args : withoutFlags(layout.args, ...HYBRID_FLAGS)),
    ...when(isReplica, ["--distributed-executor-backend", "mp"], ["--master-port", LOCAL.enginePort]),
    ...kvEventsArgs(plan, { enable_kv_cache_events: true }, "$NODE_IP"),
    ...withoutFlags(isSpread ? forPython(engineArgs) : engineArgs, "--grpc-port", "--master-port"),
  ]);
  const drop = SERVING_FLAGS.filter((flag) => hasFlag(args, flag));
  return {
    // Only the Python launcher starts ranks on several nodes.
    words: [...(isSpread ? ["python3", "-m", "vllm.entrypoints.cli.main"] : ["vllm-rs"]), "serve", plan.checkpoint],
    args,
    env: { ...pluginEnv(plan), ...(isSpread && { VLLM_USE_RUST_FRONTEND: "1" }) },
    otherRanks: isReplica ? { add: [["--headless"]], drop } : undefined,
    sidecar: sidecarCommand(plan, isReplica ? 1 : plan.nodes),
  };
}

/** To the Rust launcher `none` means no parser. Python would look it up as a name. */
function forPython(args: Arg[]): Arg[] {
  const isNone = flagValue(args, "--reasoning-parser")?.toLowerCase() === "none";
  return isNone ? withoutFlags(args, "--reasoning-parser") : args;
}

/** A plugin could replace the message types that the Rust server expects. */
function pluginEnv({ recipe, settings }: WorkerPlan): Record<string, string> {
  return "VLLM_PLUGINS" in { ...settings.env, ...recipe.environment } ? {} : { VLLM_PLUGINS: "" };
}

function sidecarCommand(plan: WorkerPlan, nodes: number): SidecarCommand {
  const { sidecar_binary, sidecar_args } = plan.recipe.dynamo;
  const stated = splitCommandLine(sidecar_args);
  return {
    words: [...(sidecar_binary ? [sidecar_binary] : ["python3", "-m", "dynamo.vllm.sidecar"]), ...stated.words],
    args: [
      ["--grpc-endpoint", `127.0.0.1:${LOCAL.grpcPort}`],
      ...modeArgs(plan),
      ...when(plan.role === "prefill", ["--component", "prefill"]),
      ...stated.args,
    ],
    nodes,
  };
}
