import { withArg, withoutFlags } from "../../../model/args.ts";
import type { Arg, LaunchFile } from "../../../model/launch.ts";
import { isMap } from "../../../upstream/python/yaml.ts";
import { mapAt } from "../../../upstream/recipe/values.ts";
import { LOCAL } from "../../placement/ports.ts";
import { hyphenated, oneOfEach, workerArgs } from "../../recipe/arguments.ts";
import { compactJson } from "../../recipe/file-text.ts";
import { MOONCAKE_MASTER, mooncakeMasterOf } from "../../recipe/mooncake.ts";
import type { Values, WorkerCommand, WorkerPlan } from "../../recipe/support.ts";
import { kvEventsArgs, modeArgs, when } from "../../recipe/worker-flags.ts";
import { requestPlaneArgs, usesDynamo, usesSidecars, withOwnKvEventsPort } from "../../routers/dynamo/workers.ts";
import { textOf } from "../flags.ts";
import { TRANSFER_FLAG } from "./connectors.ts";
import { type RankLayout, rankLayoutOf } from "./layout.ts";
import { withSidecar } from "./sidecar.ts";
import { connectorOf, registersWithRouter, transferConfig, usesNixl } from "./transfer.ts";

const STORE_CONFIG = "mooncake_store_config.json";

/** The port on which a Mooncake prefill worker tells the router its engine ids. */
const MOONCAKE_BOOTSTRAP = "VLLM_MOONCAKE_BOOTSTRAP_PORT";

/** The launcher sets these on every worker. They are kept where a connector or a shared node needs them. */
const PORT_VARIABLES = [
  "DYN_VLLM_KV_EVENT_PORT",
  "VLLM_NIXL_SIDE_CHANNEL_HOST",
  "VLLM_NIXL_SIDE_CHANNEL_PORT",
  "VLLM_PORT",
];

/** The flags that a role's `args` state. The launcher takes a map as JSON for two of them. */
export function statedArgs({ connector: _, ...values }: Values): Arg[] {
  const isJson = (key: string): boolean => /^(kv-transfer|speculative)-config$/.test(hyphenated(key));
  const entries = Object.entries(values).map(([key, value]) => [
    key,
    isMap(value) && isJson(key) ? compactJson(value) : value,
  ]);
  return workerArgs(Object.fromEntries(entries));
}

export function vllmWorker(plan: WorkerPlan): WorkerCommand {
  const stated = withOwnKvEventsPort(plan, statedArgs(plan.settings.args));
  const transfer = transferConfig(plan, stated);
  const layout = rankLayoutOf(plan, stated);
  const placed = ["--model", "--host", "--port", ...layout.replaces];
  const engineArgs = withoutFlags(transfer ? withArg(stated, [TRANSFER_FLAG, transfer]) : stated, ...placed);
  const {
    env,
    bookkeeping = [],
    ...command
  } = (usesSidecars(plan.recipe) ? withSidecar : singleProgram)(plan, layout, engineArgs);
  const files = storeConfig(plan);
  return {
    ...layout,
    ...command,
    env: { ...env, ...portEnv(plan, command.args), ...(files.length > 0 && { MOONCAKE_CONFIG_PATH: STORE_CONFIG }) },
    files,
    bookkeeping: [...bookkeeping, ...PORT_VARIABLES, ...(connectorOf(plan) === "mooncake" ? [MOONCAKE_BOOTSTRAP] : [])],
    ...(connectorOf(plan) === "lmcache-mp" && { service: "lmcache-server" }),
  };
}

function singleProgram(plan: WorkerPlan, layout: RankLayout, engineArgs: Arg[]): WorkerCommand {
  const program = textOf(plan.knobs.vllm_serve_binary) ?? "vllm";
  return {
    words: usesDynamo(plan) ? ["python3", "-m", "dynamo.vllm"] : [program, "serve", plan.checkpoint],
    args: oneOfEach([
      ...(usesDynamo(plan) ? dynamoArgs(plan) : serveArgs(plan)),
      ...when(plan.sharesNode && plan.knobs.set_visible_devices !== true, ["--device-ids", LOCAL.devices]),
      ...layout.args,
      ...engineArgs,
    ]),
    bookkeeping: ["--device-ids", ...(usesDynamo(plan) ? ["--dump-config-to"] : [])],
  };
}

function dynamoArgs(plan: WorkerPlan): Arg[] {
  return [
    ["--model", plan.checkpoint],
    ["--served-model-name", plan.servedName],
    ...modeArgs(plan),
    ...requestPlaneArgs(plan),
    ...kvEventsArgs(plan, { enable_kv_cache_events: true }),
  ];
}

function serveArgs({ servedName }: WorkerPlan): Arg[] {
  return [
    ["--served-model-name", servedName],
    ["--host", "0.0.0.0"],
    ["--port", LOCAL.port],
  ];
}

function portEnv(plan: WorkerPlan, args: Arg[]): Record<string, string> {
  return {
    ...(usesNixl(args) && { VLLM_NIXL_SIDE_CHANNEL_HOST: "$NODE_IP", VLLM_NIXL_SIDE_CHANNEL_PORT: LOCAL.transferPort }),
    ...(needsBootstrapPort(plan) && { [MOONCAKE_BOOTSTRAP]: LOCAL.bootstrapPort }),
    ...(plan.sharesNode && !registersWithRouter(args) && { VLLM_PORT: LOCAL.enginePort }),
    ...(plan.sharesNode && usesDynamo(plan) && { DYN_VLLM_KV_EVENT_PORT: LOCAL.kvEventsPort }),
  };
}

/** The first bootstrap port is vLLM's default, so only a neighbour or the recipe can make the variable necessary. */
function needsBootstrapPort(plan: WorkerPlan): boolean {
  const isStated = MOONCAKE_BOOTSTRAP in { ...plan.settings.env, ...plan.recipe.environment };
  return connectorOf(plan) === "mooncake" && (isStated || (plan.role === "prefill" && plan.sharesNode));
}

function storeConfig({ recipe }: WorkerPlan): LaunchFile[] {
  const options = mooncakeMasterOf(recipe)?.options;
  if (!options) return [];
  const config = {
    ...mapAt(options, "store_config"),
    ...(Array.isArray(options.device_names_by_gpu) && { device_name: "$IB_DEVICES" }),
    master_server_address: MOONCAKE_MASTER,
  };
  return [{ name: STORE_CONFIG, content: `${compactJson(config)}\n` }];
}
