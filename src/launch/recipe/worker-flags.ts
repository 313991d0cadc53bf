import { flagValue, withArg } from "../../model/args.ts";
import { parseJsonObject } from "../../model/json-value.ts";
import type { Arg } from "../../model/launch.ts";
import { isMap } from "../../upstream/python/yaml.ts";
import { LOCAL } from "../placement/ports.ts";
import { jsonText } from "./file-text.ts";
import type { Values, WorkerPlan } from "./support.ts";

export function usesDynamo({ recipe }: WorkerPlan): boolean {
  return recipe.frontend.type === "dynamo";
}

export function when(condition: unknown, ...args: Arg[]): Arg[] {
  return condition ? args : [];
}

export function modeArgs({ role }: WorkerPlan): Arg[] {
  return when(role !== "agg", ["--disaggregation-mode", role]);
}

export function requestPlaneArgs(plan: WorkerPlan): Arg[] {
  return when(usesDynamo(plan), ["--request-plane", plan.recipe.dynamo.request_plane]);
}

export function kvEventsArgs({ settings }: WorkerPlan, engineDefaults: Values = {}, host = "*"): Arg[] {
  const overrides = isMap(settings.kv_events) ? settings.kv_events : {};
  if (settings.kv_events !== true && Object.keys(overrides).length === 0) return [];
  return [kvEventsArg({ publisher: "zmq", topic: "kv-events", ...engineDefaults, ...overrides }, host)];
}

/** Only a Dynamo worker listens to its own events, so only there is a port that the recipe names ours to change. */
export function withOwnKvEventsPort(plan: WorkerPlan, args: Arg[]): Arg[] {
  const text = flagValue(args, "--kv-events-config") ?? "";
  return usesDynamo(plan) && parseJsonObject(text) ? withArg(args, kvEventsArg(JSON.parse(text))) : args;
}

function kvEventsArg(config: Values, host = "*"): Arg {
  return ["--kv-events-config", jsonText({ ...config, endpoint: `tcp://${host}:${LOCAL.kvEventsPort}` })];
}
