# The example's recorded service replies. All are invented, the measurements too.
# <name> stands for that commit of history.yaml. The first recording that fits a request answers it.
shapes:
  - &single
    { benchmark_type: agentic_traces, model: heron, framework: sglang, precision: fp4, spec_method: mtp, disagg: false,
      is_multinode: false, offload_mode: "off", prefill_num_workers: 0, decode_num_workers: 0 }
  - &tp8
    { <<: *single, prefill_tp: 8, prefill_ep: 1, prefill_dp_attention: false, decode_tp: 8, decode_ep: 1, decode_dp_attention: false }
  - &tp4
    { <<: *single, prefill_tp: 4, prefill_ep: 1, prefill_dp_attention: false, decode_tp: 4, decode_ep: 1, decode_dp_attention: false }
  - &tep4
    { <<: *single, prefill_tp: 4, prefill_ep: 4, prefill_dp_attention: false, decode_tp: 4, decode_ep: 4, decode_dp_attention: false }
  - &dep2
    { <<: *single, prefill_tp: 2, prefill_ep: 2, prefill_dp_attention: true, decode_tp: 2, decode_ep: 2, decode_dp_attention: true }
  - &disagg
    { <<: *single, prefill_tp: 4, prefill_ep: 4, prefill_dp_attention: true, decode_tp: 8, decode_ep: 8, decode_dp_attention: true,
      framework: dynamo-sglang, disagg: true, is_multinode: true, offload_mode: "on", prefill_num_workers: 1, decode_num_workers: 1 }

runs:
  - &kestrel
    { model: kestrel, hardware: gb200, spec_method: none, image: "lmsysorg/sglang:v0.5.22-cu130", date: 2026-12-01, workflow_run_id: "1", run_started_at: "2026-12-01 10:00:00+00",
      curve_date: 2026-12-01, curve_workflow_run_id: "1", curve_run_started_at: "2026-12-01 10:00:00+00",
      run_url: "https://github.com/example/invented-inferencex/actions/runs/90004501/attempts/1" }
  - &b300
    { hardware: b300, image: "lmsysorg/sglang:v0.5.21-cu130", date: 2026-12-01, workflow_run_id: "2", run_started_at: "2026-12-01 11:00:00+00",
      curve_date: 2026-12-01, curve_workflow_run_id: "2", curve_run_started_at: "2026-12-01 11:00:00+00",
      run_url: "https://github.com/example/invented-inferencex/actions/runs/90004510/attempts/1" }
  - &gb300
    { hardware: gb300, image: "lmsysorg/sglang:v0.5.21-cu130", date: 2026-12-01, workflow_run_id: "3", run_started_at: "2026-12-01 12:00:00+00",
      curve_date: 2026-12-01, curve_workflow_run_id: "3", curve_run_started_at: "2026-12-01 12:00:00+00",
      run_url: "https://github.com/example/invented-inferencex/actions/runs/90004520/attempts/1" }
  - &b200
    { hardware: b200, image: "lmsysorg/sglang:v0.5.21-cu130", date: 2026-12-01, workflow_run_id: "4", run_started_at: "2026-12-01 13:00:00+00",
      curve_date: 2026-12-01, curve_workflow_run_id: "4", curve_run_started_at: "2026-12-01 13:00:00+00",
      run_url: "https://github.com/example/invented-inferencex/actions/runs/90004530/attempts/1" }
  - &mi355x
    { hardware: mi355x, spec_method: none, image: "lmsysorg/sglang-rocm:v0.5.21-rocm720-mi35x", date: 2026-12-01, workflow_run_id: "5", run_started_at: "2026-12-01 14:00:00+00",
      curve_date: 2026-12-01, curve_workflow_run_id: "5", curve_run_started_at: "2026-12-01 14:00:00+00",
      run_url: "https://github.com/example/invented-inferencex/actions/runs/90004540/attempts/1" }
  - &vllm
    { hardware: b200, framework: vllm, image: "vllm/vllm-openai:v0.29.0", date: 2026-12-01, workflow_run_id: "6", run_started_at: "2026-12-01 15:00:00+00",
      curve_date: 2026-12-01, curve_workflow_run_id: "6", curve_run_started_at: "2026-12-01 15:00:00+00",
      run_url: "https://github.com/example/invented-inferencex/actions/runs/90004550/attempts/1" }
  - &split
    { hardware: gb300, image: "lmsysorg/sglang:v0.5.22-cu130", date: 2026-12-08, workflow_run_id: "7", run_started_at: "2026-12-08 16:00:00+00",
      curve_date: 2026-12-08, curve_workflow_run_id: "7", curve_run_started_at: "2026-12-08 16:00:00+00",
      run_url: "https://github.com/example/invented-inferencex/actions/runs/90004655/attempts/1" }
  - &b200-rerun
    { hardware: b200, image: "lmsysorg/sglang:v0.5.22-cu130", date: 2026-12-10, workflow_run_id: "8", run_started_at: "2026-12-10 17:00:00+00",
      curve_date: 2026-12-10, curve_workflow_run_id: "8", curve_run_started_at: "2026-12-10 17:00:00+00",
      run_url: "https://github.com/example/invented-inferencex/actions/runs/90004660/attempts/1" }
  - &b200-more
    { hardware: b200, image: "lmsysorg/sglang:v0.5.22-cu130", date: 2026-12-10, workflow_run_id: "9", run_started_at: "2026-12-10 18:00:00+00",
      curve_date: 2026-12-10, curve_workflow_run_id: "9", curve_run_started_at: "2026-12-10 18:00:00+00",
      run_url: "https://github.com/example/invented-inferencex/actions/runs/90004662/attempts/1" }

rows:
  - &r10 { <<: [*kestrel, *disagg], id: "10", conc: 64, metrics: { tput_per_gpu: 9100, p90_intvty: 61 } }
  - &r11 { <<: [*kestrel, *disagg], id: "11", conc: 128, metrics: { tput_per_gpu: 14800, p90_intvty: 38 } }
  - &r20 { <<: [*b300, *tp8], id: "20", conc: 1, metrics: { tput_per_gpu: 1250, p90_intvty: 212 } }
  - &r21 { <<: [*b300, *tp8], id: "21", conc: 4, metrics: { tput_per_gpu: 3900, p90_intvty: 158 } }
  - &r22 { <<: [*b300, *tp8], id: "22", conc: 8, metrics: { tput_per_gpu: 6400, p90_intvty: 121 } }
  - &r23 { <<: [*b300, *tp8], id: "23", conc: 16, offload_mode: "on", metrics: { tput_per_gpu: 10100, p90_intvty: 82 } }
  - &r24 { <<: [*b300, *tp8], id: "24", conc: 24, offload_mode: "on", metrics: { tput_per_gpu: 12300, p90_intvty: 59 } }
  - &r30 { <<: [*gb300, *disagg], id: "30", conc: 32, metrics: { tput_per_gpu: 12900, p90_intvty: 98 } }
  - &r31 { <<: [*gb300, *disagg], id: "31", conc: 64, metrics: { tput_per_gpu: 19400, p90_intvty: 71 } }
  - &r32 { <<: [*gb300, *disagg], id: "32", conc: 128, prefill_num_workers: 2, metrics: { tput_per_gpu: 24100, p90_intvty: 47 } }
  - &r40 { <<: [*b200, *tep4], id: "40", conc: 4, metrics: { tput_per_gpu: 5600, p90_intvty: 118 } }
  - &r41 { <<: [*b200, *tep4], id: "41", conc: 8, metrics: { tput_per_gpu: 8300, p90_intvty: 84 } }
  - &r50 { <<: [*mi355x, *tp4], id: "50", conc: 2, metrics: { tput_per_gpu: 2500, p90_intvty: 96 } }
  - &r51 { <<: [*mi355x, *tp4], id: "51", conc: 8, metrics: { tput_per_gpu: 6900, p90_intvty: 63 } }
  - &r52 { <<: [*mi355x, *tp4], id: "52", conc: 16, offload_mode: "on", metrics: { tput_per_gpu: 9800, p90_intvty: 41 } }
  - &r60 { <<: [*vllm, *tp4], id: "60", conc: 2, metrics: { tput_per_gpu: 3300, p90_intvty: 149 } }
  - &r61 { <<: [*vllm, *tp4], id: "61", conc: 8, metrics: { tput_per_gpu: 8700, p90_intvty: 92 } }
  - &r62 { <<: [*vllm, *dep2], id: "62", conc: 32, metrics: { tput_per_gpu: 17200, p90_intvty: 44 } }
  - &r63 { <<: [*vllm, *dep2], id: "63", conc: 64, offload_mode: "on", metrics: { tput_per_gpu: 21600, p90_intvty: 27 } }
  - &r70 { <<: [*split, *disagg], id: "70", conc: 32, metrics: { tput_per_gpu: 13600, p90_intvty: 104 } }
  - &r71 { <<: [*split, *disagg], id: "71", conc: 64, metrics: { tput_per_gpu: 20700, p90_intvty: 75 } }
  - &r72 { <<: [*split, *disagg], id: "72", conc: 128, prefill_num_workers: 2, metrics: { tput_per_gpu: 25900, p90_intvty: 51 } }
  - &r73 { <<: [*split, *disagg], id: "73", conc: 192, prefill_num_workers: 2, metrics: { tput_per_gpu: 29400, p90_intvty: 35 } }
  - &r80 { <<: [*b200-rerun, *tep4], id: "80", conc: 4, metrics: { tput_per_gpu: 6000, p90_intvty: 126 } }
  - &r81 { <<: [*b200-rerun, *tep4], id: "81", conc: 8, metrics: { tput_per_gpu: 9100, p90_intvty: 89 } }
  - &r90 { <<: [*b200-more, *tep4], id: "90", conc: 16, metrics: { tput_per_gpu: 11900, p90_intvty: 54 } }
  - &carried0 { <<: *r80, curve_workflow_run_id: "9", curve_run_started_at: "2026-12-10 18:00:00+00" }
  - &carried1 { <<: *r81, curve_workflow_run_id: "9", curve_run_started_at: "2026-12-10 18:00:00+00" }

recordings:
  - url: /views/options
    reply: { models: [{ name: Heron, dbKeys: [heron] }, { name: Kestrel, dbKeys: [kestrel] }] }
  - url: /benchmarks?model=Heron
    reply: [*r20, *r21, *r22, *r23, *r24, *r50, *r51, *r52, *r60, *r61, *r62, *r63, *r70, *r71, *r72, *r73, *r90, *carried0, *carried1]
  - url: /benchmarks/history?*model=Heron*
    reply: [*r30, *r31, *r32, *r40, *r41, *r80, *r81,
      *r20, *r21, *r22, *r23, *r24, *r50, *r51, *r52, *r60, *r61, *r62, *r63, *r70, *r71, *r72, *r73, *r90, *carried0, *carried1]
  - url: /benchmarks*model=Kestrel*
    reply: [*r10, *r11]
  - url: /workflow-info?*date=2026-12-01*
    reply:
      runs:
        - { github_run_id: "90004501", name: Run Sweep }
        - { github_run_id: "90004510", name: Run Sweep }
        - { github_run_id: "90004520", name: Run Sweep }
        - { github_run_id: "90004530", name: Run Sweep }
        - { github_run_id: "90004540", name: Run Sweep }
        - { github_run_id: "90004550", name: Run Sweep }
      runConfigs:
        - { github_run_id: "90004501", head_sha: "<baseline>" }
        - { github_run_id: "90004510", head_sha: "<baseline>" }
        - { github_run_id: "90004520", head_sha: "<baseline>" }
        - { github_run_id: "90004530", head_sha: "<baseline>" }
        - { github_run_id: "90004540", head_sha: "<baseline>" }
        - { github_run_id: "90004550", head_sha: "<baseline>" }
      changelogs:
        - { workflow_run_id: "90004501", base_ref: "<baseline>", head_ref: "<baseline>", config_keys: ["*"],
            pr_link: "https://github.com/example/invented-inferencex/pull/4501" }
        - { workflow_run_id: "90004510", base_ref: "<baseline>", head_ref: "<baseline>", config_keys: ["*"],
            pr_link: "https://github.com/example/invented-inferencex/pull/4510" }
        - { workflow_run_id: "90004520", base_ref: "<baseline>", head_ref: "<baseline>", config_keys: ["*"],
            pr_link: "https://github.com/example/invented-inferencex/pull/4520" }
        - { workflow_run_id: "90004530", base_ref: "<baseline>", head_ref: "<baseline>", config_keys: ["*"],
            pr_link: "https://github.com/example/invented-inferencex/pull/4530" }
        - { workflow_run_id: "90004540", base_ref: "<baseline>", head_ref: "<baseline>", config_keys: ["*"],
            pr_link: "https://github.com/example/invented-inferencex/pull/4540" }
        - { workflow_run_id: "90004550", base_ref: "<baseline>", head_ref: "<baseline>", config_keys: ["*"],
            pr_link: "https://github.com/example/invented-inferencex/pull/4550" }
  - url: /workflow-info?*date=2026-12-08*
    reply:
      runs:
        - { github_run_id: "90004655", name: Run Sweep }
      runConfigs:
        - { github_run_id: "90004655", head_sha: "<pr-4655>" }
      changelogs:
        - { workflow_run_id: "90004655", base_ref: "<retire-kestrel>", head_ref: "<merge-4655>", config_keys: ["heron-fp4-gb300-dynamo-sglang-agentic-*"],
            pr_link: "https://github.com/example/invented-inferencex/pull/4655" }
  - url: /workflow-info?*date=2026-12-10*
    reply:
      runs:
        - { github_run_id: "90004660", name: Run Sweep }
        - { github_run_id: "90004662", name: Run Sweep }
      runConfigs:
        - { github_run_id: "90004660", head_sha: "<pr-4660>" }
        - { github_run_id: "90004662", head_sha: "<pr-4662>" }
      changelogs:
        - { workflow_run_id: "90004660", base_ref: "<merge-4655>", head_ref: "<merge-4660>", config_keys: [heron-fp4-b200-sglang-agentic-mtp],
            pr_link: "https://github.com/example/invented-inferencex/pull/4660" }
        - { workflow_run_id: "90004662", base_ref: "<merge-4660>", head_ref: "<merge-4662>", config_keys: [heron-fp4-b200-sglang-agentic-mtp],
            pr_link: "https://github.com/example/invented-inferencex/pull/4662", append_only: true }

  - url: /graphql
    asks: [query OpenPullRequests]
    reply:
      data:
        repository:
          pullRequests:
            pageInfo: &lastPage { hasNextPage: false, endCursor: null }
            nodes:
              - &pr4590
                number: 4590
                title: "Heron on B200: a larger KV cache"
                headRefOid: <pr-4590>
                headRefName: heron
                state: OPEN
                mergeCommit: null
                isDraft: false
                baseRefName: main
                labels: { nodes: [{ name: full-sweep-enabled }] }
                comments: { pageInfo: *lastPage, nodes: [] }
              - &pr4668 { <<: *pr4590, number: 4668, title: Add Heron on GB200, headRefOid: <pr-4668> }
              - &pr4673 { <<: *pr4590, number: 4673, title: "Heron on B300: SGLang v0.5.22", headRefOid: <pr-4673> }
  - url: /graphql
    asks: ['"number":4590']
    reply: { data: { repository: { pullRequest: *pr4590 } } }
  - url: /graphql
    asks: ['"number":4673']
    reply: { data: { repository: { pullRequest: *pr4673 } } }
  - url: /graphql
    asks: ['"number":4668']
    atBaseline: true
    reply: { data: { repository: { pullRequest: *pr4668 } } }
  - url: /graphql
    asks: ['"number":4668']
    reply:
      data:
        repository:
          pullRequest:
            <<: *pr4668
            comments:
              pageInfo: *lastPage
              nodes:
                - url: https://github.com/example/invented-inferencex/pull/4668#issuecomment-501
                  body: /use 90004668
                  createdAt: 2026-12-09T12:00:00Z
                  authorAssociation: MEMBER
                  reactionGroups: []
  - url: /graphql
    reply:
      data: { repository: { pullRequest: null } }
      errors: [{ type: NOT_FOUND, path: [repository, pullRequest], message: No such pull request }]
  - url: /actions/runs/90004668
    reply:
      { id: 90004668, run_attempt: 1, display_title: Run Sweep, head_sha: <pr-4668-measured>, event: pull_request,
        path: .github/workflows/run-sweep.yml, status: completed, conclusion: success, created_at: 2026-12-09T08:00:00Z }
  - url: /actions/runs/90004668/attempts/1/jobs*
    reply:
      total_count: 2
      jobs:
        - { id: 701, conclusion: success, name: agentic / heron fp4 cluster:gb200-lab sgl TP4/EP4 mtp c4 }
        - { id: 702, conclusion: success, name: agentic / heron fp4 cluster:gb200-lab sgl TP4/EP4 mtp c8 }

  - url: /v2/*/manifests/*
    reply: {}
  - url: /sglang/*/server_args.py
    reply: |
      # An invented excerpt of the engine's source.
      parser.add_argument("--attention-backend")
      parser.add_argument("--chunked-prefill-size")
      parser.add_argument("--data-parallel-size")
      parser.add_argument("--disaggregation-bootstrap-port")
      parser.add_argument("--disaggregation-ib-device")
      parser.add_argument("--disaggregation-mode")
      parser.add_argument("--disaggregation-transfer-backend")
      parser.add_argument("--dist-init-addr")
      parser.add_argument("--enable-dp-attention")
      parser.add_argument("--enable-hierarchical-cache")
      parser.add_argument("--enable-unified-cache-external-linker")
      parser.add_argument("--expert-parallel-size")
      parser.add_argument("--hicache-ratio")
      parser.add_argument("--hicache-write-policy")
      parser.add_argument("--host")
      parser.add_argument("--kv-events-config")
      parser.add_argument("--load-publish-endpoint")
      parser.add_argument("--max-running-requests")
      parser.add_argument("--mem-fraction-static")
      parser.add_argument("--model-loader-extra-config")
      parser.add_argument("--model-path")
      parser.add_argument("--nnodes")
      parser.add_argument("--node-rank")
      parser.add_argument("--port")
      parser.add_argument("--reasoning-parser")
      parser.add_argument("--served-model-name")
      parser.add_argument("--skip-server-warmup")
      parser.add_argument("--speculative-algorithm")
      parser.add_argument("--speculative-eagle-topk")
      parser.add_argument("--speculative-num-draft-tokens")
      parser.add_argument("--speculative-num-steps")
      parser.add_argument("--tensor-parallel-size")
      parser.add_argument("--tool-call-parser")
      parser.add_argument("--tp-size")
      parser.add_argument("--trust-remote-code")
      parser.add_argument("--unified-cache-external-linker-backend")
  - url: /sglang/*/router_args.py
    reply: |
      # An invented excerpt of the router's source.
      FLAGS = ["--decode", "--host", "--pd-disaggregation", "--policy", "--port", "--prefill", "--worker-urls"]
  - url: /sglang/*/cli.rs
    reply: |
      // An invented excerpt of the router's source.
      #[arg(long)] host: String,
      #[arg(long)] model_id: String,
      #[arg(long)] policy: String,
      #[arg(long)] port: u16,
      #[arg(long)] tokenizer_path: String,
      #[arg(long)] worker_urls: Vec<String>,
  - url: /dynamo/*/frontend_args.py
    reply: |
      # An invented excerpt of the frontend's source.
      FLAGS = ["--http-port", "--router-mode"]
  - url: /vllm/*/arg_utils.py
    reply: |
      # An invented excerpt of the engine's source.
      parser.add_argument("--data-parallel-size")
      parser.add_argument("--device-ids")
      parser.add_argument("--enable-auto-tool-choice")
      parser.add_argument("--enable-expert-parallel")
      parser.add_argument("--enable-prefix-caching")
      parser.add_argument("--gpu-memory-utilization")
      parser.add_argument("--host")
      parser.add_argument("--kv-cache-dtype")
      parser.add_argument("--kv-events-config")
      parser.add_argument("--kv-transfer-config")
      parser.add_argument("--max-num-batched-tokens")
      parser.add_argument("--max-num-seqs")
      parser.add_argument("--model")
      parser.add_argument("--port")
      parser.add_argument("--reasoning-parser")
      parser.add_argument("--served-model-name")
      parser.add_argument("--speculative-config")
      parser.add_argument("--tensor-parallel-size")
      parser.add_argument("--tool-call-parser")
      parser.add_argument("--trust-remote-code")
  - url: /reproduce?id=90
    reply:
      logs:
        files: []
        launch:
          steps:
            - kind: worker
              role: agg
              env: HF_HUB_CACHE=/hf_hub_cache NCCL_CUMEM_ENABLE=1 SGLANG_TIMEOUT_KEEP_ALIVE=900 SGLANG_SIMULATE_ACC_LEN=2.87
              command: >-
                python3 -m sglang.launch_server --model-path /model --served-model-name example-labs/Heron-400B-FP4
                --host 0.0.0.0 --port 8000 --enable-metrics --expert-parallel-size 4 --max-running-requests 32
                --mem-fraction-static 0.88 --reasoning-parser qwen3 --speculative-algorithm NEXTN
                --speculative-eagle-topk 1 --speculative-num-draft-tokens 4 --speculative-num-steps 3
                --tensor-parallel-size 4 --tool-call-parser qwen3_coder --trust-remote-code
