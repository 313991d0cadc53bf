# Invented for the example: nothing here was ever run.
schema: 2
base:
  name: heron-b200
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
        tensor-parallel-size: 4
        expert-parallel-size: 4
        mem-fraction-static: 0.82
        speculative-algorithm: NEXTN
        speculative-num-steps: 3
        speculative-eagle-topk: 1
        speculative-num-draft-tokens: 4
      env:
        HF_HUB_CACHE: /hf_hub_cache
        PYTHONUNBUFFERED: "1"
        SGLANG_TIMEOUT_KEEP_ALIVE: "900"

zip_override_resident:
  roles:
    agg:
      args:
        max-running-requests: [8, 16]
  benchmark:
    env:
      CONC: ["4", "8"]
      KV_OFFLOADING: none
