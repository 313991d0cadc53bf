# Invented for the example: no such model exists, and nothing here was ever run.
meta:
  title: "Heron-400B"
  slug: "heron-400b"
  provider: "Example Labs"
  description: "An invented mixture-of-experts model."
  date_added: 2026-10-01
  date_updated: 2026-10-01
  tasks: [text]

model:
  model_id: "example-labs/Heron-400B"
  architecture: moe
  parameter_count: "400B"
  base_args: ["--trust-remote-code"]

features:
  tool_calling:
    description: "Parse tool calls."
    args: ["--enable-auto-tool-choice", "--tool-call-parser", "qwen3_coder"]
  reasoning:
    description: "Parse reasoning."
    args: ["--reasoning-parser", "qwen3"]
  spec_decoding:
    description: "Draft with the model's own MTP head."
    args: ["--speculative-config", '{"method":"mtp","num_speculative_tokens":1}']

opt_in_features: [spec_decoding]

variants:
  default:
    precision: bf16
    vram_minimum_gb: 960
  nvfp4:
    model_id: "example-labs/Heron-400B-FP4"
    precision: nvfp4
    vram_minimum_gb: 240
    extra_args: ["--kv-cache-dtype", "fp8"]

compatible_strategies: [single_node_tp, single_node_tep, single_node_dep]

hardware_overrides:
  blackwell:
    # The lane does not set this, so its presets remove it.
    extra_args: ["--block-size", "64"]

guide: |
  ## Overview

  Heron is an invented model.

  ## References

  - [vLLM documentation](https://docs.vllm.ai)
