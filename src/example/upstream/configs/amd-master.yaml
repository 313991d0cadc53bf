# Invented for the example: nothing here was ever run.
heron-fp4-mi355x-sglang-agentic:
  image: lmsysorg/sglang-rocm:v0.5.21-rocm720-mi35x
  model: example-labs/Heron-400B-MXFP4
  model-prefix: heron
  runner: cluster:mi355x-lab
  precision: fp4
  framework: sglang
  multinode: false
  scenarios:
    agentic-coding:
    - search-space:
      - { tp: 4, spec-decoding: none, kv-offloading: none, conc-list: [2, 8] }
      - { tp: 4, spec-decoding: none, kv-offloading: dram, kv-offload-backend: { name: hicache }, conc-list: [16] }
