# Invented for the example: nothing here was ever run.
schema: 2
name: kestrel-gb200
engine: sglang
dynamo:
  install: false
services:
  - { name: mooncake-master, type: mooncake-master }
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
      served-model-name: example-labs/Kestrel-120B-FP4
      trust-remote-code: true
      dyn-tool-call-parser: qwen3_coder
      dyn-reasoning-parser: qwen3
      tensor-parallel-size: 4
      data-parallel-size: 4
      expert-parallel-size: 4
      enable-dp-attention: true
      disaggregation-transfer-backend: mooncake
      disaggregation-ib-device: "@fabric.rdma-devices"
      enable-unified-cache-external-linker: true
      unified-cache-external-linker-backend: mooncake
    env:
      MC_FORCE_MNNVL: "1"
      SGLANG_DG_CACHE_DIR: /configs/deepgemm-cache
      MOONCAKE_PROTOCOL: rdma
      MOONCAKE_DEVICE: "@fabric.rdma-devices"
      MOONCAKE_GLOBAL_SEGMENT_SIZE: 100gb
  decode:
    nodes: 2
    args:
      served-model-name: example-labs/Kestrel-120B-FP4
      trust-remote-code: true
      dyn-tool-call-parser: qwen3_coder
      dyn-reasoning-parser: qwen3
      tensor-parallel-size: 8
      data-parallel-size: 8
      expert-parallel-size: 8
      enable-dp-attention: true
      disaggregation-transfer-backend: mooncake
      disaggregation-ib-device: "@fabric.rdma-devices"
      max-running-requests: 256
    env:
      MC_FORCE_MNNVL: "1"
      SGLANG_DG_CACHE_DIR: /configs/deepgemm-cache
