import { cachingWorkers, flagValue, hasFlag } from "../../model/args.ts";
import { jsonObjectText, parseJsonObject } from "../../model/json-value.ts";
import type { Arg, Process, RawLaunch } from "../../model/launch.ts";
import type { DeclaredWorker } from "../../model/page.ts";
import type { Drafting } from "../../upstream/golden.ts";
import { isMap } from "../../upstream/python/yaml.ts";
import type { Engine, Speculation, Topology } from "../engine.ts";
import { WORKER_PORT } from "../placement/ports.ts";
import type { Constraints, Values } from "../recipe/support.ts";
import { acceptanceRemoval, jsonObject, positiveNumber, speculationLabel, textOf, withHyphens } from "./flags.ts";
import { CONNECTOR_TIERS } from "./vllm/connectors.ts";
import { parallelSizes } from "./vllm/layout.ts";
import { statedArgs, vllmWorker } from "./vllm/recipe.ts";
import { vllmVariants } from "./vllm/variants.ts";

const SPECULATIVE_CONFIG = /^(--speculative[-_]config|-sc)$/;

export const vllm: Engine = {
  id: "vllm",
  title: "vLLM",
  frameworks: ["vllm", "dynamo-vllm", "vllm-disagg", "vllm-router"],
  programs: [
    { entry: "vllm serve", kind: "worker" },
    { entry: "vllm.entrypoints.openai.api_server", kind: "worker" },
    { entry: "dynamo.vllm", kind: "worker" },
  ],
  port: { flag: "--port", value: WORKER_PORT },
  toolParserFlags: "--enable-auto-tool-choice --tool-call-parser",
  recipe: {
    knobs: [
      "connector",
      "dp_launch_mode",
      "set_visible_devices",
      "vllm_serve_binary",
      "allow_prefill_decode_colocation",
      "allow_prefill_decode_colocation_across_nodes",
    ],
    servesAlone: true,
    sidecars: true,
    worker: vllmWorker,
    drafting: (values) => drafting(statedArgs(values)),
    constraints,
  },
  topology,
  speculation,
  withoutAcceptance,
  kvTier,
  variants: vllmVariants,
};

function topology({ args }: Pick<Process, "args">): Topology {
  const { tensor, data, pipeline, prefillContext, decodeContext } = parallelSizes(args);
  const ranks = tensor * data * prefillContext;
  const ep = hasFlag(withHyphens(args), "--enable-expert-parallel", "-ep") ? ranks : 1;
  return { tp: tensor * data, rankTp: tensor, ep, dp: data, pp: pipeline, dcp: decodeContext, gpus: ranks * pipeline };
}

function drafting(args: Arg[]): Drafting | undefined {
  const config = jsonObject(args.findLast(([flag]) => SPECULATIVE_CONFIG.test(flag))?.[1]);
  if (!config) return undefined;
  const verifier = textOf(config.rejection_sample_method) ?? "standard";
  return {
    method: textOf(config.method)?.toLowerCase() ?? "draft_model",
    draftLength: positiveNumber(config.num_speculative_tokens),
    draftModel: textOf(config.model),
    sampling: textOf(config.draft_sample_method),
    // Upstream's evals verify a synthetic recipe by blocks.
    verifier: verifier === "synthetic" ? "block" : verifier,
    kvCacheDtype: textOf(config.kv_cache_dtype),
    adaptive: config.enable_adaptive_verification === true,
  };
}

function speculation({ args }: Process): Speculation | undefined {
  const draft = drafting(args);
  if (!draft) return undefined;
  const { method, draftLength } = draft;
  return { ...draft, label: speculationLabel(method.endsWith("_mtp") ? "mtp" : method, draftLength) };
}

function withoutAcceptance(worker: Process): { worker: Process; length?: number } {
  const arg = worker.args.findLast(([flag]) => SPECULATIVE_CONFIG.test(flag));
  const config = parseJsonObject(arg?.[1]) ?? {};
  const forcing = Object.keys(config).filter((key) => key.startsWith("synthetic_") || config[key] === "synthetic");
  if (!arg || forcing.length === 0) return { worker };
  const rest = jsonObjectText(Object.fromEntries(Object.entries(config).filter(([key]) => !forcing.includes(key))));
  return {
    worker: {
      ...worker,
      args: worker.args.map((each): Arg => (each === arg ? [arg[0], rest] : each)),
      removed: [...worker.removed, ...forcing.map((key) => acceptanceRemoval(`${arg[0]}.${key}`))],
    },
    length: positiveNumber(jsonObject(arg[1])?.synthetic_acceptance_length),
  };
}

function kvTier(launch: RawLaunch): string {
  const connectors = cachingWorkers(launch).flatMap(connectorNamesOf);
  return CONNECTOR_TIERS.find(([pattern]) => connectors.some((name) => pattern.test(name)))?.[1] ?? "none";
}

function connectorNamesOf(worker: Process): string[] {
  const args = withHyphens(worker.args);
  const stated = connectorNames(jsonObject(flagValue(args, "--kv-transfer-config")));
  if (!hasFlag(args, "--kv-offloading-size")) return stated;
  if (flagValue(args, "--kv-offloading-backend") === "lmcache") return [...stated, "LMCacheConnectorV1"];
  return [
    ...stated,
    worker.env.VLLM_USE_SIMPLE_KV_OFFLOAD === "1" ? "SimpleCPUOffloadConnector" : "OffloadingConnector",
  ];
}

function connectorNames(config: unknown): string[] {
  if (!isMap(config)) return [];
  const nested = isMap(config.kv_connector_extra_config) ? config.kv_connector_extra_config.connectors : undefined;
  return [String(config.kv_connector), ...(Array.isArray(nested) ? nested.flatMap(connectorNames) : [])];
}

function constraints(values: Values, row: DeclaredWorker): Constraints {
  const args = statedArgs(values);
  const { tp, dp, dcp } = topology({ args });
  return {
    "tensor × data parallel size": [tp, row.tp],
    "DP attention": [dp > 1, row.dpAttention],
    "enable-expert-parallel": [hasFlag(args, "--enable-expert-parallel"), row.ep > 1],
    "decode-context-parallel-size": [dcp, row.dcp],
  };
}
