import { cachingWorkers, flagValue, hasFlag } from "../../model/args.ts";
import { remember } from "../../model/collections.ts";
import type { LaunchFile, Process, RawLaunch } from "../../model/launch.ts";
import type { DeclaredWorker } from "../../model/page.ts";
import type { Drafting } from "../../upstream/golden.ts";
import { isMap, parsePythonYaml } from "../../upstream/python/yaml.ts";
import { mapAt } from "../../upstream/recipe/values.ts";
import type { Engine, Speculation, Topology } from "../engine.ts";
import { WORKER_PORT } from "../placement/ports.ts";
import type { Constraints, Values } from "../recipe/support.ts";
import { positiveNumber, sizeOf, speculationLabel, textOf, withHyphens, withoutAcceptanceSettings } from "./flags.ts";
import { trtllmWorker } from "./trtllm/recipe.ts";

const READ_SECTIONS = /^(\w+_parallel_size|enable_attention_dp|speculative_config|kv_cache_config):.*(\n(?!\w).*)*/gm;
const parsedSections = new Map<string, Values>();

export const trtllm: Engine = {
  id: "trtllm",
  title: "TensorRT-LLM",
  frameworks: ["trt", "trtllm", "dynamo-trt"],
  programs: [
    { entry: "trtllm-serve", kind: "worker" },
    { entry: "dynamo.trtllm", kind: "worker" },
  ],
  port: { flag: "--port", value: WORKER_PORT },
  recipe: {
    knobs: ["served_model_name", "publish_metrics", "publish_events_and_metrics", "sequential_node_start"],
    worker: trtllmWorker,
    drafting,
    constraints,
  },
  topology,
  speculation,
  withoutAcceptance,
  kvTier,
};

/** The engine's settings are in a YAML file that the command names. */
function engineOptions({ args }: Process, files: LaunchFile[]): Values {
  const name = flagValue(withHyphens(args), "--config", "--extra-llm-api-options", "--extra-engine-args");
  const file = files.find((each) => each.name === name);
  if (!file) return {};
  // Every sync asks about every point, and points repeat these few sections.
  const isBlockStyle = /^\w+:/.test(file.content) && !/[&*]\w/.test(file.content);
  const sections = isBlockStyle ? (file.content.match(READ_SECTIONS) ?? []) : [file.content];
  const parsed = sections.map((text) => remember(parsedSections, text, () => mapAt(parsePythonYaml(text, file.name))));
  return Object.fromEntries(parsed.flatMap(Object.entries));
}

function topology(worker: Process, files: LaunchFile[]): Topology {
  const options = engineOptions(worker, files);
  const args = withHyphens(worker.args);
  const size = (key: string, ...flags: string[]): number =>
    sizeOf(options[key] ?? flagValue(args, `--${key.replaceAll("_", "-")}`, ...flags));
  const tp = size("tensor_parallel_size", "--tp-size");
  const pp = size("pipeline_parallel_size", "--pp-size");
  const dpAttention = options.enable_attention_dp ?? hasFlag(args, "--enable-attention-dp");
  return {
    tp,
    ep: size("moe_expert_parallel_size", "--ep-size", "--expert-parallel-size"),
    dp: dpAttention ? tp : 1,
    pp,
    dcp: 1,
    gpus: tp * pp * size("context_parallel_size", "--cp-size"),
  };
}

function drafting({ speculative_config: config }: Values): Drafting | undefined {
  if (!isMap(config) || typeof config.decoding_type !== "string") return undefined;
  return {
    method: config.decoding_type.toLowerCase(),
    draftLength: positiveNumber(config.max_draft_len ?? config.num_nextn_predict_layers),
    draftModel: textOf(config.speculative_model ?? config.speculative_model_dir),
    verifier: config.use_relaxed_acceptance_for_thinking === true ? "relaxed" : "standard",
  };
}

function speculation(worker: Process, files: LaunchFile[]): Speculation | undefined {
  const draft = drafting(engineOptions(worker, files));
  if (!draft) return undefined;
  const { method, draftLength } = draft;
  return { ...draft, label: speculationLabel(method, draftLength) };
}

function withoutAcceptance(worker: Process): { worker: Process; length?: number } {
  // The variable counts draft tokens; an acceptance length includes the model's own token.
  const drafts = positiveNumber(worker.env.TLLM_SPEC_DECODE_FORCE_NUM_ACCEPTED_TOKENS);
  return {
    worker: withoutAcceptanceSettings(worker, /^TLLM_SPEC_DECODE_FORCE_NUM_ACCEPTED_TOKENS$/),
    length: drafts && Number((drafts + 1).toFixed(4)),
  };
}

function kvTier(launch: RawLaunch): string {
  const caches = cachingWorkers(launch).map((worker) => engineOptions(worker, launch.files).kv_cache_config);
  return caches.some((cache) => isMap(cache) && positiveNumber(cache.host_cache_size)) ? "host-cache" : "none";
}

function constraints(values: Values, row: DeclaredWorker): Constraints {
  return {
    tensor_parallel_size: [sizeOf(values.tensor_parallel_size), row.tp],
    moe_expert_parallel_size: [sizeOf(values.moe_expert_parallel_size), row.ep],
    enable_attention_dp: [values.enable_attention_dp === true, row.dpAttention],
  };
}
