import { expect, test } from "vitest";
import { engineById, engineFor } from "../../../src/launch/engines/index.ts";
import { splitCommandLine } from "../../../src/launch/recipe/arguments.ts";
import { aWorker } from "../../support/builders.ts";

function worker(flags, overrides) {
  const words = flags.replace(/(^| )-(tp|dp) /g, "$1--short-$2 ").split(" ");
  const args = splitCommandLine(words).args.map(([flag, ...values]) => [flag.replace("--short", ""), ...values]);
  return aWorker({ args, ...overrides });
}

const TRT_FILES = [
  {
    name: "a.yaml",
    content: `moe_expert_parallel_size: 8\nenable_attention_dp: true\nkv_cache_config: {host_cache_size: 1024}
speculative_config: {decoding_type: MTP, num_nextn_predict_layers: 3}`,
  },
];

test.each([
  ["sglang", "--tp 4", { tp: 4, ep: 1, dp: 1, gpus: 4 }],
  ["sglang", "--tp-size 8 --moe-a2a-backend deepep", { ep: 8 }],
  ["sglang", "--tp-size 8 --moe-a2a-backend none", { ep: 1 }],
  ["sglang", "--tp 8 --dp 8 --enable-dp-attention", { dp: 8, gpus: 8 }],
  ["sglang", "--tp 16 --attn-dp-size 2 --dcp-size 8", { dp: 2, dcp: 8, gpus: 16 }],
  ["sglang", "--tp 2 --dp 2 --pp-size 2", { dp: 1, pp: 2, gpus: 8 }],
  ["vllm", "--data-parallel-size 8 --enable-expert-parallel", { tp: 8, ep: 8, dp: 8, gpus: 8 }],
  ["vllm", "-tp 8 --pipeline_parallel_size 2 --decode-context-parallel-size 8", { ep: 1, dcp: 8, gpus: 16 }],
  ["trtllm", "--tp_size 8 --config a.yaml", { tp: 8, ep: 8, dp: 8, gpus: 8 }],
  ["atom", "-tp 8 --enable-dp-attention --enable-expert-parallel", { tp: 8, ep: 8, dp: 8, gpus: 8 }],
  ["atom", "-tp 1 --pipeline-parallel-size 4", { tp: 1, pp: 4, gpus: 4 }],
])("%s reads %s", (id, flags, topology) => {
  expect(engineById(id).topology(worker(flags), TRT_FILES)).toMatchObject(topology);
});

test.each([
  [
    "sglang",
    "--speculative-algorithm NEXTN --speculative-num-steps 3 --speculative-eagle-topk 1 --speculative-num-draft-tokens 4",
    "MTP 3-1-4",
    3,
  ],
  ["sglang", "--speculative-algorithm DSPARK --speculative-dspark-block-size 5", "DSpark 5", 5],
  ["sglang", "--speculative-algo DFLASH --speculative-num-draft-tokens 8", "DFlash 8", 7],
  ["sglang", "--speculative-algorithm EAGLE", "MTP", undefined],
  ["vllm", '--speculative_config {"method":"eagle3","num_speculative_tokens":3}', "EAGLE3 3", 3],
  ["trtllm", "--extra-engine-args a.yaml", "MTP 3", 3],
  ["atom", "--method dspark --num-speculative-tokens 6", "DSpark 6", 6],
  ["vllm", "--speculative-config broken", undefined, undefined],
])("%s speculates by %s", (id, flags, label, draftLength) => {
  const speculation = engineById(id).speculation(worker(flags), TRT_FILES);
  expect([speculation?.label, speculation?.draftLength]).toEqual([label, draftLength]);
});

test.each([
  ["sglang", "--tp 1", { SGLANG_SIMULATE_ACC_LEN: "2.5", SGLANG_SIMULATE_ACC_METHOD: "x" }, 2.5, "--tp 1", 2],
  ["trtllm", "--tp_size 1", { TLLM_SPEC_DECODE_FORCE_NUM_ACCEPTED_TOKENS: "2.06" }, 3.06, "--tp_size 1", 1],
  ["atom", "--spec-decode-acceptance-length 2.4", {}, 2.4, "", 1],
  [
    "atom",
    "--num-speculative-tokens 3 --spec-decode-acceptance-rate 0.663333",
    {},
    2.99,
    "--num-speculative-tokens 3",
    1,
  ],
  [
    "vllm",
    '--speculative-config {"p":1.0,"rejection_sample_method":"synthetic","synthetic_acceptance_length":3.0}',
    {},
    3,
    '--speculative-config {"p":1.0}',
    2,
  ],
  [
    "vllm",
    '--speculative-config {"rejection_sample_method":"block"}',
    {},
    undefined,
    '--speculative-config {"rejection_sample_method":"block"}',
    0,
  ],
])("%s takes acceptance out of %s %j", (id, flags, env, length, rest, removals) => {
  const result = engineById(id).withoutAcceptance(worker(flags, { env }));
  expect(result.length).toBe(length);
  expect(result.worker.args.flat().join(" ")).toBe(rest);
  expect(result.worker.env).toEqual({});
  expect(result.worker.removed).toHaveLength(removals);
});

const MULTI =
  '{"kv_connector":"MultiConnector","kv_connector_extra_config":{"connectors":[{"kv_connector":"NixlConnector"},{"kv_connector":"MooncakeStoreConnector"}]}}';

test.each([
  ["sglang", "--enable-hierarchical-cache", "agg", "hicache"],
  ["sglang", "--enable-hierarchical-cache", "decode", "none"],
  ["sglang", "--enable-hierarchical-cache --enable-unified-cache-external-linker", "prefill", "mooncake"],
  ["vllm", `--kv-transfer-config ${MULTI}`, "prefill", "mooncake"],
  ["vllm", '--kv-transfer-config {"kv_connector":"NixlConnector"}', "prefill", "none"],
  ["vllm", "--kv-offloading-size 100", "agg", "vllm-native"],
  ["trtllm", "--config a.yaml", "agg", "host-cache"],
  ["atom", '--kv-transfer-config {"kv_connector":"lmcache_offload"}', "agg", "lmcache"],
  ["atom", '--kv-transfer-config {"kv_connector":"mooncake"}', "prefill", "none"],
])("%s with %s on %s has the tier %s", (id, flags, role, tier) => {
  expect(engineById(id).kvTier({ processes: [worker(flags, { role })], files: TRT_FILES })).toBe(tier);
});

test("an unknown framework is refused by name", () => {
  expect(engineFor("dynamo-trt").id).toBe("trtllm");
  expect(() => engineFor("llmd-vllm")).toThrow("the framework llmd-vllm is not supported");
});
