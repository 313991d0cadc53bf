# Invented for the example: nothing here was ever run.
schema: 2
base:
  name: heron-gb300
  engine: sglang
  dynamo:
    install: false
  frontend:
    type: dynamo
    enable_multiple_frontends: false
    args:
      router-mode: kv
  roles:
    prefill:
      kv_events: true
      nodes: 1
      args:
        served-model-name: example-labs/Heron-400B-FP4
        trust-remote-code: true
        dyn-tool-call-parser: qwen3_coder
        dyn-reasoning-parser: qwen3
        tensor-parallel-size: 4
        data-parallel-size: 4
        expert-parallel-size: 4
        enable-dp-attention: true
        disaggregation-transfer-backend: mooncake
        disaggregation-ib-device: "@fabric.rdma-devices"
        speculative-algorithm: NEXTN
        speculative-num-steps: 3
        speculative-eagle-topk: 1
        speculative-num-draft-tokens: 4
        enable-hierarchical-cache: true
        hicache-ratio: 2
        hicache-write-policy: write_back
      env:
        MC_FORCE_MNNVL: "1"
        SGLANG_DG_CACHE_DIR: /configs/deepgemm-cache
    decode:
      nodes: 2
      args:
        served-model-name: example-labs/Heron-400B-FP4
        trust-remote-code: true
        dyn-tool-call-parser: qwen3_coder
        dyn-reasoning-parser: qwen3
        tensor-parallel-size: 8
        data-parallel-size: 8
        expert-parallel-size: 8
        enable-dp-attention: true
        disaggregation-transfer-backend: mooncake
        disaggregation-ib-device: "@fabric.rdma-devices"
        speculative-algorithm: NEXTN
        speculative-num-steps: 3
        speculative-eagle-topk: 1
        speculative-num-draft-tokens: 4
        max-running-requests: 256
      env:
        MC_FORCE_MNNVL: "1"
        SGLANG_DG_CACHE_DIR: /configs/deepgemm-cache

override_1p1d:
  name: heron-gb300-1p1d

override_2p1d:
  roles:
    prefill:
      nodes: 2
