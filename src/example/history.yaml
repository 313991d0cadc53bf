# The invented history of the example, oldest first. The first commit holds the files of upstream/.

# The previous sync was pinned here.
- name: baseline
  date: 2026-12-01T09:00:00Z

# Open, and stale by now: main has changed its lane since.
- name: pr-4590
  date: 2026-12-02T09:00:00Z
  parent: baseline
  refs: [pull/4590/head]
  changes:
    benchmarks/single_node/srt-slurm-recipes/heron/sglang/b200-fp4-mtp/agentic.yaml:
      - find: "mem-fraction-static: 0.82"
        put: "mem-fraction-static: 0.84"
    perf-changelog.yaml:
      - find: ""
        put: |2

          - config-keys:
              - heron-fp4-b200-sglang-agentic-mtp
            description:
              - "Give the KV cache more memory"
            pr-link: https://github.com/example/invented-inferencex/pull/4590


# Open, with a /use run. Its head has moved on since that run.
- name: pr-4668-measured
  date: 2026-12-03T09:00:00Z
  parent: baseline
  changes:
    configs/nvidia-master.yaml:
      - find: ""
        put: |2

          heron-fp4-gb200-sglang-agentic-mtp:
            image: lmsysorg/sglang:v0.5.22-cu130
            model: example-labs/Heron-400B-FP4
            model-prefix: heron
            runner: cluster:gb200-lab
            precision: fp4
            framework: sglang
            multinode: false
            srt-recipe-dir: heron/sglang/gb200-fp4-mtp
            scenarios:
              agentic-coding:
              - search-space:
                - { tp: 4, ep: 4, spec-decoding: mtp, kv-offloading: none, conc-list: [4, 8], srt-recipe: agentic.yaml }

    benchmarks/single_node/srt-slurm-recipes/heron/sglang/gb200-fp4-mtp/agentic.yaml: |
      # Invented for the example: nothing here was ever run.
      schema: 2
      base:
        name: heron-gb200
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
    perf-changelog.yaml:
      - find: ""
        put: |2

          - config-keys:
              - heron-fp4-gb200-sglang-agentic-mtp
            description:
              - "Add Heron on GB200"
            pr-link: https://github.com/example/invented-inferencex/pull/4668

- name: pr-4668
  date: 2026-12-10T09:00:00Z
  parent: pr-4668-measured
  refs: [pull/4668/head]
  changes:
    perf-changelog.yaml:
      - find: "Add Heron on GB200"
        put: "Add Heron FP4 on one GB200 node"

# Main deletes Kestrel's last key, which freezes its page.
- name: retire-kestrel
  date: 2026-12-04T09:00:00Z
  parent: baseline
  changes:
    configs/nvidia-master.yaml:
      - find: |2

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

        put: ""
    benchmarks/multi_node/srt-slurm-recipes/kestrel/sglang/gb200-fp4/agentx/disagg.yaml: null

# One key is replaced by two, which share a curve on the dashboard.
- name: pr-4655
  date: 2026-12-07T09:00:00Z
  parent: retire-kestrel
  refs: [pull/4655/head]
  changes:
    configs/nvidia-master.yaml:
      - find: |2
          heron-fp4-gb300-dynamo-sglang-agentic:
            image: lmsysorg/sglang:v0.5.21-cu130

        put: |2
          heron-fp4-gb300-dynamo-sglang-agentic-lowconc:
            image: lmsysorg/sglang:v0.5.22-cu130

      - find: |2
                - conc-list: [128]
                  spec-decoding: mtp
                  kv-offloading: dram
                  kv-offload-backend: { name: hicache }
                  srt-recipe: disagg.yaml:override_2p1d
                  prefill: { num-worker: 2, gpus-per-worker: 4, tp: 4, ep: 4, dp-attn: true }
                  decode: { num-worker: 1, gpus-per-worker: 8, tp: 8, ep: 8, dp-attn: true }

        put: |2

          heron-fp4-gb300-dynamo-sglang-agentic-highconc:
            image: lmsysorg/sglang:v0.5.22-cu130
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
                - conc-list: [128, 192]
                  spec-decoding: mtp
                  kv-offloading: dram
                  kv-offload-backend: { name: hicache }
                  srt-recipe: disagg.yaml:override_2p1d
                  prefill: { num-worker: 2, gpus-per-worker: 4, tp: 4, ep: 4, dp-attn: true }
                  decode: { num-worker: 1, gpus-per-worker: 8, tp: 8, ep: 8, dp-attn: true }

    perf-changelog.yaml:
      - find: ""
        put: |2

          - config-keys:
              - heron-fp4-gb300-dynamo-sglang-agentic-*
            description:
              - "Split the lane by concurrency"
            pr-link: https://github.com/example/invented-inferencex/pull/4655

- name: merge-4655
  date: 2026-12-08T09:00:00Z
  parent: retire-kestrel
  merges: pr-4655

# Two pull requests publish points of one key on one date. The second only appends.
- name: pr-4660
  date: 2026-12-09T09:00:00Z
  parent: merge-4655
  refs: [pull/4660/head]
  changes:
    configs/nvidia-master.yaml:
      - find: |2
          heron-fp4-b200-sglang-agentic-mtp:
            image: lmsysorg/sglang:v0.5.21-cu130

        put: |2
          heron-fp4-b200-sglang-agentic-mtp:
            image: lmsysorg/sglang:v0.5.22-cu130

    benchmarks/single_node/srt-slurm-recipes/heron/sglang/b200-fp4-mtp/agentic.yaml:
      - find: "mem-fraction-static: 0.82"
        put: "mem-fraction-static: 0.88"
    perf-changelog.yaml:
      - find: ""
        put: |2

          - config-keys:
              - heron-fp4-b200-sglang-agentic-mtp
            description:
              - "Move to SGLang v0.5.22"
            pr-link: https://github.com/example/invented-inferencex/pull/4660

- name: merge-4660
  date: 2026-12-10T10:00:00Z
  parent: merge-4655
  merges: pr-4660
- name: pr-4662
  date: 2026-12-10T11:00:00Z
  parent: merge-4660
  refs: [pull/4662/head]
  changes:
    configs/nvidia-master.yaml:
      - find: "conc-list: [4, 8]"
        put: "conc-list: [4, 8, 16]"
    benchmarks/single_node/srt-slurm-recipes/heron/sglang/b200-fp4-mtp/agentic.yaml:
      - find: "[8, 16]"
        put: "[8, 16, 32]"
      - find: "[\"4\", \"8\"]"
        put: "[\"4\", \"8\", \"16\"]"
    perf-changelog.yaml:
      - find: ""
        put: |2

          - config-keys:
              - heron-fp4-b200-sglang-agentic-mtp
            description:
              - "Add concurrency 16"
            pr-link: https://github.com/example/invented-inferencex/pull/4662
            append-only: true

- name: merge-4662
  date: 2026-12-10T18:00:00Z
  parent: merge-4660
  merges: pr-4662

# A lane that no run has measured.
- name: add-h200
  date: 2026-12-12T09:00:00Z
  parent: merge-4662
  refs: [heads/main]
  changes:
    configs/nvidia-master.yaml:
      - find: ""
        put: |2

          heron-fp8-h200-sglang-agentic-mtp:
            image: lmsysorg/sglang:v0.5.22-cu130
            model: example-labs/Heron-400B-FP8
            model-prefix: heron
            runner: cluster:h200-lab
            precision: fp8
            framework: sglang
            multinode: false
            srt-recipe-dir: heron/sglang/b200-fp4-mtp
            scenarios:
              agentic-coding:
              - search-space:
                - { tp: 4, ep: 4, spec-decoding: mtp, kv-offloading: none, conc-list: [4, 8], srt-recipe: agentic.yaml }


# Open and in progress: it changes a verified lane, and has no run yet.
- name: pr-4673
  date: 2026-12-14T09:00:00Z
  parent: add-h200
  refs: [pull/4673/head]
  changes:
    configs/nvidia-master.yaml:
      - find: |2
          heron-fp4-b300-sglang-agentic-mtp:
            image: lmsysorg/sglang:v0.5.21-cu130

        put: |2
          heron-fp4-b300-sglang-agentic-mtp:
            image: lmsysorg/sglang:v0.5.22-cu130

      - find: "conc-list: [16, 24]"
        put: "conc-list: [16, 24, 32]"
    benchmarks/single_node/srt-slurm-recipes/heron/sglang/b300-fp4-mtp/agentic.yaml:
      - find: "\"num_threads\":4"
        put: "\"num_threads\":8"
      - find: "hicache-ratio: 2"
        put: "hicache-ratio: 3"
      - find: "[32, 48]"
        put: "[32, 48, 64]"
      - find: "[\"16\", \"24\"]"
        put: "[\"16\", \"24\", \"32\"]"
      - find: |2
                  SGLANG_TIMEOUT_KEEP_ALIVE: "900"

        put: |2
                  SGLANG_TIMEOUT_KEEP_ALIVE: "900"
                  SGLANG_HERON_FUSED_ROUTER: "1"

    perf-changelog.yaml:
      - find: ""
        put: |2

          - config-keys:
              - heron-fp4-b300-sglang-agentic-mtp
            description:
              - "Move to SGLang v0.5.22, and enlarge the host cache"
            pr-link: https://github.com/example/invented-inferencex/pull/4673

