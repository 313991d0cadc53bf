// What the engines share in building Dynamo's workers.
import { flagValue, withArg } from "../../../model/args.ts";
import { parseJsonObject } from "../../../model/json-value.ts";
import type { Arg, Process } from "../../../model/launch.ts";
import { commandText } from "../../../model/shell-quote.ts";
import type { Recipe } from "../../../upstream/recipe/schema.ts";
import { bindLocalValues } from "../../placement/ports.ts";
import type { SidecarCommand, WorkerPlan } from "../../recipe/support.ts";
import { kvEventsArg, when } from "../../recipe/worker-flags.ts";

export const DYNAMO_ONLY = "only Dynamo reads it";

export function usesDynamo({ recipe }: WorkerPlan): boolean {
  return recipe.frontend.type === "dynamo";
}

export function requestPlaneArgs(plan: WorkerPlan): Arg[] {
  return when(usesDynamo(plan), ["--request-plane", plan.recipe.dynamo.request_plane]);
}

/** Makes the recipe's KV events port portable. Under another router, something else may rely on the stated port. */
export function withOwnKvEventsPort(plan: WorkerPlan, args: Arg[]): Arg[] {
  const text = flagValue(args, "--kv-events-config") ?? "";
  return usesDynamo(plan) && parseJsonObject(text) ? withArg(args, kvEventsArg(JSON.parse(text))) : args;
}

export function usesSidecars({ dynamo, roles, frontend }: Recipe): boolean {
  return frontend.type === "dynamo" && (dynamo.sidecar || Object.values(roles).some((role) => role?.sidecar));
}

/** The launcher starts it in its worker's container, so it has the variables that the recipe gives the worker. */
export function sidecarOf(worker: Process, { words, args, nodes }: SidecarCommand, env: Process["env"]): Process {
  const { role, count, image, instances } = worker;
  const whichNodes = nodes === (worker.nodes ?? 1) ? "on every node of" : "on the first node of";
  const owner = `${count > 1 ? "each" : "the"} ${role === "agg" ? "" : `${role} `}worker`;
  const sidecar: Process = {
    kind: "sidecar",
    ...(role !== "agg" && { name: role }),
    count: count * nodes,
    ...(image && { image }),
    placement: `${worker.nodes === 1 ? "beside" : whichNodes} ${owner}, once its gRPC port is open`,
    cmd: commandText(words),
    args,
    env,
    ...(instances && { instances }),
    removed: [],
  };
  return bindLocalValues(sidecar, { usesGpus: false });
}
