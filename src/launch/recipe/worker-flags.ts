import type { Arg } from "../../model/launch.ts";
import { isMap } from "../../upstream/python/yaml.ts";
import { LOCAL } from "../placement/ports.ts";
import { compactJson } from "./file-text.ts";
import type { Values, WorkerPlan } from "./support.ts";

export function when(condition: unknown, ...args: Arg[]): Arg[] {
  return condition ? args : [];
}

export function modeArgs({ role }: WorkerPlan): Arg[] {
  return when(role !== "agg", ["--disaggregation-mode", role]);
}

export function kvEventsArgs({ settings }: WorkerPlan, engineDefaults: Values = {}, host = "*"): Arg[] {
  const overrides = isMap(settings.kv_events) ? settings.kv_events : {};
  if (settings.kv_events !== true && Object.keys(overrides).length === 0) return [];
  return [kvEventsArg({ publisher: "zmq", topic: "kv-events", ...engineDefaults, ...overrides }, host)];
}

export function kvEventsArg(config: Values, host = "*"): Arg {
  return ["--kv-events-config", compactJson({ ...config, endpoint: `tcp://${host}:${LOCAL.kvEventsPort}` })];
}
