import { flagValue, hasFlag, withArg, withoutFlags } from "../../model/args.ts";
import { LaneError } from "../../model/errors.ts";
import type { Arg, LaunchFile, Process } from "../../model/launch.ts";
import { quoteLiteral } from "../../model/shell-quote.ts";
import { pythonStr } from "../../upstream/python-text.ts";
import { isMap } from "../../upstream/python-yaml.ts";
import { type WorkerEndpoint, workerEndpoints } from "../placement.ts";
import { LOCAL, localPort } from "../placement-ports.ts";
import { oneOfEach, workerArgs } from "../recipe/arguments.ts";
import { jsonText } from "../recipe/file-text.ts";
import { MOONCAKE_MASTER, mooncakeMasterOf } from "../recipe/mooncake.ts";
import { staticRouterArgs } from "../recipe/static-router.ts";
import type { Command, RouterPlan, Values, WorkerPlan } from "../recipe/support.ts";
import { kvEventsArg, kvEventsArgs, modeArgs, requestPlaneArgs, usesDynamo, when } from "../recipe/worker-flags.ts";
import { jsonObject, textOf } from "./flags.ts";
import { layoutOf, parallelSizes } from "./vllm-layout.ts";

const TRANSFER = "--kv-transfer-config";
const STORE_CONFIG = "mooncake_store_config.json";

const CONNECTORS = new Map<string, Values>([
  ["nixl", { kv_connector: "NixlConnector" }],
  ["lmcache", { kv_connector: "LMCacheConnectorV1" }],
  ["kvbm", { kv_connector: "DynamoConnector", kv_connector_module_path: "kvbm.vllm_integration.connector" }],
]);

/** The flags that a role's `args` state. */
export function statedArgs({ connector: _, ...values }: Values): Arg[] {
  const transfer = values["kv-transfer-config"];
  const args = workerArgs(isMap(transfer) ? { ...values, "kv-transfer-config": jsonText(transfer) } : values);
  const kvEvents = jsonObject(flagValue(args, "--kv-events-config"));
  return kvEvents ? withArg(args, kvEventsArg(kvEvents)) : args;
}

export function vllmWorker(plan: WorkerPlan): Command {
  const stated = statedArgs(plan.settings.args);
  const { replaces, ...layout } = layoutOf(plan, stated);
  const args = oneOfEach([
    ...(usesDynamo(plan) ? dynamoArgs(plan) : serveArgs(plan)),
    ...(hasFlag(stated, TRANSFER) ? [] : connectorArgs(plan)),
    ...when(namesDevices(plan), ["--device-ids", LOCAL.devices]),
    ...layout.args,
    ...requestPlaneArgs(plan),
    ...(usesDynamo(plan) ? kvEventsArgs(plan, { enable_kv_cache_events: true }) : []),
    ...withoutFlags(stated, "--model", "--host", "--port", ...replaces),
  ]);
  const program = textOf(plan.knobs.vllm_serve_binary) ?? "vllm";
  const files = storeConfig(plan);
  return {
    ...layout,
    words: usesDynamo(plan) ? ["python3", "-m", "dynamo.vllm"] : [program, "serve", plan.checkpoint],
    args,
    env: { ...portEnv(plan, args), ...(files.length > 0 && { MOONCAKE_CONFIG_PATH: STORE_CONFIG }) },
    files,
  };
}

function dynamoArgs(plan: WorkerPlan): Arg[] {
  return [["--model", plan.checkpoint], ["--served-model-name", plan.servedName], ...modeArgs(plan)];
}

function serveArgs({ servedName }: WorkerPlan): Arg[] {
  return [
    ["--served-model-name", servedName],
    ["--host", "0.0.0.0"],
    ["--port", LOCAL.port],
  ];
}

/** A worker that has its nodes to itself needs no device list. */
function namesDevices({ sharesNode, knobs }: WorkerPlan): boolean {
  return sharesNode && knobs.set_visible_devices !== true;
}

function connectorArgs(plan: WorkerPlan): Arg[] {
  if (!usesDynamo(plan) && plan.role === "agg") return [];
  const { connector: engineConnector = "nixl" } = plan.knobs;
  const connector = pythonStr(plan.settings.args.connector ?? engineConnector);
  if (/^(none|null|)$/i.test(connector)) return [];
  const preset = CONNECTORS.get(connector.toLowerCase());
  if (preset) return [[TRANSFER, jsonText({ ...preset, kv_role: "kv_both" })]];
  if (jsonObject(connector)) return [[TRANSFER, connector]];
  throw new LaneError(`the vLLM connector ${connector} is not modelled`);
}

/** The launcher sets these on every worker; they matter to a NIXL connector, and where a node is shared. */
function portEnv({ sharesNode }: WorkerPlan, args: Arg[]): Record<string, string> {
  return {
    ...(usesNixl(args) && { VLLM_NIXL_SIDE_CHANNEL_HOST: "$NODE_IP", VLLM_NIXL_SIDE_CHANNEL_PORT: LOCAL.transferPort }),
    ...(sharesNode && { VLLM_PORT: LOCAL.enginePort }),
  };
}

function usesNixl(args: Arg[]): boolean {
  return /nixl/i.test(flagValue(args, TRANSFER) ?? "");
}

function storeConfig({ recipe }: WorkerPlan): LaunchFile[] {
  const master = mooncakeMasterOf(recipe);
  if (!master) return [];
  const stated = isMap(master.options.store_config) ? master.options.store_config : {};
  return [{ name: STORE_CONFIG, content: `${jsonText({ ...stated, master_server_address: MOONCAKE_MASTER })}\n` }];
}

export function vllmRouter(plan: RouterPlan): Command {
  const { max_attempts, interval_seconds } = plan.recipe.health_check;
  const ranks = Math.max(...plan.workers.map((worker) => parallelSizes(worker.args).data));
  const version = plan.row.router?.name === "vllm-router" ? plan.row.router.version : undefined;
  const args = staticRouterArgs(plan, {
    disaggregation: "--vllm-pd-disaggregation",
    defaults: [
      ...when(ranks > 1 && !plan.workers.some(servesOnEveryNode) && plan.workers.every(({ nodes }) => nodes === 1), [
        "--intra-node-data-parallel-size",
        String(ranks),
      ]),
      ["--worker-startup-timeout-secs", String(max_attempts * interval_seconds)],
    ],
    endpoints: (worker) => routerEndpoints(worker, plan),
  });
  const install = `pip install ${quoteLiteral(version ? `vllm-router==${version}` : "vllm-router")}`;
  return { words: ["vllm-router"], args, install: plan.recipe.frontend.container_image ? [] : [install] };
}

function servesOnEveryNode({ args, nodes = 1 }: Process): boolean {
  return nodes > 1 && hasFlag(args, "--data-parallel-hybrid-lb");
}

function routerEndpoints(worker: Process, plan: RouterPlan): WorkerEndpoint[] {
  return workerEndpoints(worker, { processes: plan.workers }).flatMap(({ url }, index) => {
    const rank = worker.instances?.[index]?.localRank ?? 0;
    const bootstrapPort = worker.role === "prefill" ? localPort(LOCAL.transferPort, rank, plan.dataRanks) : undefined;
    return Array.from({ length: servesOnEveryNode(worker) ? (worker.nodes ?? 1) : 1 }, (_, node) => ({
      url: node === 0 ? url : url.replace("_HEAD_IP", `_NODE_${node}_IP`),
      bootstrapPort,
    }));
  });
}
