# Invented for the example: nothing here was ever run.
heron-fp4-b300-sglang-agentic-mtp:
  image: lmsysorg/sglang:v0.5.21-cu130
  model: example-labs/Heron-400B-FP4
  model-prefix: heron
  runner: cluster:b300-lab
  precision: fp4
  framework: sglang
  multinode: false
  srt-recipe-dir: heron/sglang/b300-fp4-mtp
  scenarios:
    agentic-coding:
    - search-space:
      - { tp: 8, spec-decoding: mtp, kv-offloading: none, conc-list: [1, 4, 8], srt-recipe: agentic.yaml }
      - { tp: 8, spec-decoding: mtp, kv-offloading: dram, kv-offload-backend: { name: hicache }, conc-list: [16, 24], srt-recipe: agentic.yaml }

heron-fp4-b200-sglang-agentic-mtp:
  image: lmsysorg/sglang:v0.5.21-cu130
  model: example-labs/Heron-400B-FP4
  model-prefix: heron
  runner: cluster:b200-lab
  precision: fp4
  framework: sglang
  multinode: false
  srt-recipe-dir: heron/sglang/b200-fp4-mtp
  scenarios:
    agentic-coding:
    - search-space:
      - { tp: 4, ep: 4, spec-decoding: mtp, kv-offloading: none, conc-list: [4, 8], srt-recipe: agentic.yaml }

heron-fp4-b200-vllm-agentic-mtp:
  image: vllm/vllm-openai:v0.29.0
  model: example-labs/Heron-400B-FP4
  model-prefix: heron
  runner: cluster:b200-lab
  precision: fp4
  framework: vllm
  multinode: false
  srt-recipe-dir: heron/vllm/b200-fp4-mtp
  scenarios:
    agentic-coding:
    - search-space:
      - { tp: 4, spec-decoding: mtp, kv-offloading: none, conc-list: [2, 8], srt-recipe: agentic.yaml }
      - { tp: 2, ep: 2, dp-attn: true, spec-decoding: mtp, kv-offloading: none, conc-list: [32], srt-recipe: agentic.yaml }
      - { tp: 2, ep: 2, dp-attn: true, spec-decoding: mtp, kv-offloading: dram, kv-offload-backend: { name: vllm-simple }, conc-list: [64], srt-recipe: agentic.yaml }

heron-fp4-gb300-dynamo-sglang-agentic:
  image: lmsysorg/sglang:v0.5.21-cu130
  model: example-labs/Heron-400B-FP4
  model-prefix: heron
  runner: cluster:gb300-lab
  precision: fp4
  framework: dynamo-sglang
  multinode: true
  disagg: true
  kv-p2p-transfer: mooncake
  srt-recipe-dir: heron/sglang/gb300-fp4/agentx
  scenarios:
    agentic-coding:
    - search-space:
      - conc-list: [32, 64]
        spec-decoding: mtp
        kv-offloading: dram
        kv-offload-backend: { name: hicache }
        srt-recipe: disagg.yaml:override_1p1d
        prefill: { num-worker: 1, gpus-per-worker: 4, tp: 4, ep: 4, dp-attn: true }
        decode: { num-worker: 1, gpus-per-worker: 8, tp: 8, ep: 8, dp-attn: true }
      - conc-list: [128]
        spec-decoding: mtp
        kv-offloading: dram
        kv-offload-backend: { name: hicache }
        srt-recipe: disagg.yaml:override_2p1d
        prefill: { num-worker: 2, gpus-per-worker: 4, tp: 4, ep: 4, dp-attn: true }
        decode: { num-worker: 1, gpus-per-worker: 8, tp: 8, ep: 8, dp-attn: true }

kestrel-fp4-gb200-dynamo-sglang-agentic:
  image: lmsysorg/sglang:v0.5.22-cu130
  model: example-labs/Kestrel-120B-FP4
  model-prefix: kestrel
  runner: cluster:gb200-lab
  precision: fp4
  framework: dynamo-sglang
  multinode: true
  disagg: true
  kv-p2p-transfer: mooncake
  srt-recipe-dir: kestrel/sglang/gb200-fp4/agentx
  scenarios:
    agentic-coding:
    - search-space:
      - conc-list: [64, 128]
        spec-decoding: none
        kv-offloading: dram
        kv-offload-backend: { name: mooncake }
        srt-recipe: disagg.yaml
        prefill: { num-worker: 1, gpus-per-worker: 4, tp: 4, ep: 4, dp-attn: true }
        decode: { num-worker: 1, gpus-per-worker: 8, tp: 8, ep: 8, dp-attn: true }
