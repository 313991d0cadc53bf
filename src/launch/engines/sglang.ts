import { cachingWorkers, flagNumber, flagValue, hasFlag } from "../../model/args.ts";
import type { Arg, Process, RawLaunch } from "../../model/launch.ts";
import type { DeclaredWorker } from "../../model/page.ts";
import type { Drafting } from "../../upstream/golden.ts";
import type { Engine, Speculation, Topology } from "../engine.ts";
import { WORKER_PORT } from "../placement/ports.ts";
import { workerArgs } from "../recipe/arguments.ts";
import type { Constraints, Values } from "../recipe/support.ts";
import { positiveNumber, sizeFlag, speculationLabel, withoutAcceptanceSettings } from "./flags.ts";
import { sglangWorker } from "./sglang/recipe.ts";
import { sglangVariants } from "./sglang/variants.ts";

const TENSOR = ["--tensor-parallel-size", "--tp-size", "--tp"];
const DATA = ["--data-parallel-size", "--dp-size", "--dp"];
const DECODE_CONTEXT = ["--decode-context-parallel-size", "--dcp-size"];
const EXPERT = ["--expert-parallel-size", "--ep-size", "--ep"];

/** The first flag that a worker has names its tier. */
const TIER_FLAGS: [flag: string, tier: string][] = [
  ["--enable-unified-cache-external-linker", "mooncake"],
  ["--enable-hierarchical-cache", "hicache"],
  ["--enable-lmcache", "lmcache"],
];

export const sglang: Engine = {
  id: "sglang",
  title: "SGLang",
  frameworks: ["sglang", "dynamo-sglang", "sglang-disagg", "mori-sglang", "sgl-router"],
  abbreviations: { sgl: "sglang", "dyn-sgl": "dynamo-sglang", "sgl-disagg": "sglang-disagg" },
  labelOmitsDcp: true,
  programs: [
    { entry: "sglang.launch_server", kind: "worker" },
    { entry: "sglang serve", kind: "worker" },
    { entry: "dynamo.sglang", kind: "worker" },
  ],
  port: { flag: "--port", value: WORKER_PORT },
  toolParserFlags: "--tool-call-parser",
  recipe: {
    knobs: ["gpu_type"],
    servesAlone: true,
    worker: sglangWorker,
    drafting: (args) => drafting(workerArgs(args)),
    constraints,
  },
  topology,
  speculation,
  withoutAcceptance,
  kvTier,
  variants: sglangVariants,
};

function topology({ args }: Process): Topology {
  const tp = sizeFlag(args, ...TENSOR);
  const pp = sizeFlag(args, "--pipeline-parallel-size", "--pp-size", "--pp");
  const data = sizeFlag(args, ...DATA);
  const dpAttention = hasFlag(args, "--enable-dp-attention");
  const allToAll = (flagValue(args, "--moe-a2a-backend") ?? "none") !== "none";
  return {
    tp,
    ep: allToAll ? tp : sizeFlag(args, ...EXPERT),
    dp: dpAttention && data > 1 ? data : sizeFlag(args, "--attn-dp-size"),
    pp,
    dcp: sizeFlag(args, ...DECODE_CONTEXT),
    // DP attention divides the tensor ranks; plain data parallelism repeats them.
    gpus: tp * pp * (dpAttention ? 1 : data),
  };
}

function drafting(args: Arg[]): Drafting | undefined {
  const method = flagValue(args, "--speculative-algorithm", "--speculative-algo")?.toLowerCase();
  if (!method) return undefined;
  return {
    method,
    draftLength: draftLength(method, args),
    draftModel: flagValue(args, "--speculative-draft-model-path"),
    verifier: hasFlag(args, "--speculative-use-block-verification") ? "block" : "standard",
    kvCacheDtype: flagValue(args, "--speculative-draft-kv-cache-dtype"),
  };
}

function draftLength(method: string, args: Arg[]): number | undefined {
  if (method === "dspark") return flagNumber(args, "--speculative-dspark-block-size");
  if (method !== "dflash") return flagNumber(args, "--speculative-num-steps");
  // DFlash's block includes the current token.
  const block = flagNumber(args, "--speculative-num-draft-tokens");
  return block && block - 1;
}

function speculation({ args }: Process): Speculation | undefined {
  const draft = drafting(args);
  return draft && { ...draft, label: labelOf(draft, args) };
}

function labelOf({ method, draftLength }: Drafting, args: Arg[]): string {
  const tokens = flagNumber(args, "--speculative-num-draft-tokens");
  if (method === "dspark") return speculationLabel(method, draftLength);
  if (method === "dflash") return speculationLabel(method, tokens);
  const name = method === "eagle" || method === "nextn" ? "mtp" : method;
  return speculationLabel(name, draftLength, flagNumber(args, "--speculative-eagle-topk"), tokens);
}

function withoutAcceptance(worker: Process): { worker: Process; length?: number } {
  return {
    worker: withoutAcceptanceSettings(worker, /^SGLANG_SIMULATE_ACC_/),
    length: positiveNumber(worker.env.SGLANG_SIMULATE_ACC_LEN),
  };
}

function kvTier(launch: RawLaunch): string {
  const args = cachingWorkers(launch).flatMap((worker) => worker.args);
  const tier = TIER_FLAGS.find(([flag]) => hasFlag(args, flag))?.[1] ?? "none";
  return tier === "mooncake" ? (flagValue(args, "--unified-cache-external-linker-backend") ?? tier) : tier;
}

function constraints(values: Values, row: DeclaredWorker): Constraints {
  const args = workerArgs(values);
  const attentionRanks = sizeFlag(args, "--attn-dp-size");
  const dataRanks = Math.max(sizeFlag(args, ...DATA), attentionRanks);
  return {
    "tensor-parallel-size": [sizeFlag(args, ...TENSOR), row.tp],
    "data-parallel-size": [dataRanks > 1, row.dpAttention],
    "data-parallel ranks": [dataRanks, row.dpAttention ? row.tp : 1, "preferred"],
    "expert-parallel-size": [sizeFlag(args, ...EXPERT), row.ep],
    // Older master configs could not declare it.
    "dcp-size": [sizeFlag(args, ...DECODE_CONTEXT), row.dcp, "preferred"],
    "enable-dp-attention": [hasFlag(args, "--enable-dp-attention") || attentionRanks > 1, row.dpAttention],
  };
}
