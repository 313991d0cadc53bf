# Invented for the example: nothing here was ever run.
schema: 2
base:
  name: heron-b200-vllm
  engine: vllm
  frontend:
    type: vllm
    enable_multiple_frontends: false
  roles:
    agg:
      nodes: 1
      args:
        served-model-name: example-labs/Heron-400B-FP4
        trust-remote-code: true
        tool-call-parser: qwen3_coder
        reasoning-parser: qwen3
        enable-auto-tool-choice: true
        enable-prefix-caching: true
        tensor-parallel-size: 4
        kv-cache-dtype: fp8
        gpu-memory-utilization: 0.9
        max-num-batched-tokens: 16384
        speculative-config: '{"method":"mtp","num_speculative_tokens":2}'
      env:
        HF_HUB_CACHE: /hf_hub_cache
        VLLM_ENGINE_READY_TIMEOUT_S: "3600"

override_c2:
  roles:
    agg:
      args:
        max-num-seqs: 4
  benchmark:
    env: { CONC: "2", KV_OFFLOADING: none }

override_c8:
  roles:
    agg:
      args:
        max-num-seqs: 16
  benchmark:
    env: { CONC: "8", KV_OFFLOADING: none }

override_c32:
  roles:
    agg:
      args:
        tensor-parallel-size: 1
        data-parallel-size: 2
        enable-expert-parallel: true
        max-num-batched-tokens: 8192
        max-num-seqs: 32
  benchmark:
    env: { CONC: "32", KV_OFFLOADING: none }

override_c64:
  roles:
    agg:
      args:
        tensor-parallel-size: 1
        data-parallel-size: 2
        enable-expert-parallel: true
        max-num-batched-tokens: 8192
        max-num-seqs: 64
        kv-transfer-config: '{"kv_connector":"SimpleCPUOffloadConnector","kv_role":"kv_both","kv_connector_extra_config":{"cpu_bytes_to_use_per_rank":100000000000}}'
  benchmark:
    env: { CONC: "64", KV_OFFLOADING: dram }
