# Invented for the example: nothing here was ever run.
schema: 2
base:
  name: heron-b300
  engine: sglang
  frontend:
    type: sglang
    enable_multiple_frontends: false
  roles:
    agg:
      nodes: 1
      args:
        served-model-name: example-labs/Heron-400B-FP4
        trust-remote-code: true
        tool-call-parser: qwen3_coder
        reasoning-parser: qwen3
        tensor-parallel-size: 8
        mem-fraction-static: 0.85
        chunked-prefill-size: 8192
        speculative-algorithm: NEXTN
        speculative-num-steps: 3
        speculative-eagle-topk: 1
        speculative-num-draft-tokens: 4
        model-loader-extra-config: '{"enable_multithread_load":true,"num_threads":4}'
        enable-metrics: true
      env:
        HF_HUB_CACHE: /hf_hub_cache
        PYTHONUNBUFFERED: "1"
        SGLANG_TIMEOUT_KEEP_ALIVE: "900"

zip_override_resident:
  roles:
    agg:
      args:
        max-running-requests: [2, 8, 16]
  benchmark:
    env:
      CONC: ["1", "4", "8"]
      KV_OFFLOADING: none

zip_override_hicache:
  roles:
    agg:
      args:
        max-running-requests: [32, 48]
        enable-hierarchical-cache: true
        hicache-ratio: 2
        hicache-write-policy: write_back
  benchmark:
    env:
      CONC: ["16", "24"]
      KV_OFFLOADING: dram
