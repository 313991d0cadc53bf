# What happens to each flag and variable of a submission. The first rule that matches decides, and a workspace's
# rules come before these. A setting that no rule names is kept, and listed as new in the report.
#
#   id:           names the rule; a workspace's rule with the same id takes its place, and `- !remove ID` drops it
#   action:       remove    takes the setting out and records the `reason`
#                 disclose  does the same, and shows the `note` beside the command
#                 replace   puts the `placeholder` in place of the value
#                 keep      marks the setting as known; a `note` is shown beside the command
#   match:        names, in which `*` is any text. FLAG.key and FILE.key reach inside JSON values and config files.
#   except:       values that the rule leaves alone
#   when:         limits it by lane, model, engine, framework, hardware, runner, source (recipe or script) or nodes
#                 (single or multi)
#   explanation:  for reviewers, in `explain` and under "New settings" in a target's pull request
rules:
  - id: benchmark-harness
    action: remove
    reason: benchmark harness
    explanation: >
      Read by the load generator or InferenceX's scripts, not by the server. Workers lose synthetic acceptance before
      any rule runs, but a router may have inherited its variables.
    match: >
      AIPERF_* AGENTIC_* WEKA_* INFMAX_* SWEBENCH_* EVAL_* GPU_METRICS_CSV ENABLE_AGENTX_POWER
      CONC DURATION FRAMEWORK KV_OFFLOADING MODEL MODEL_PATH MODEL_PREFIX PRECISION TOTAL_CPU_DRAM_GB
      SGLANG_SIMULATE_ACC_* TILERT_SIMULATE_ACC_* TLLM_SPEC_DECODE_FORCE_NUM_ACCEPTED_TOKENS

  - id: launcher-bookkeeping
    action: remove
    reason: launcher bookkeeping
    explanation: Addresses and ports that srt-slurm allocates to watch a job and to keep jobs apart.
    match: HEAD_NODE_IP DYN_SYSTEM_PORT --nccl-port DYNAMO_WHEEL_*

  - id: master-metrics-ports
    action: keep
    when: { source: recipe }
    except: ["8702"]
    explanation: A recipe that starts several Mooncake masters on a node must keep their ports apart.
    match: --metrics-port

  - id: telemetry
    action: remove
    reason: telemetry
    explanation: Metrics that the benchmark collects. Turn on what your own monitoring needs.
    match: >
      --enable-metrics --enable-cache-report --kv-cache-metrics --prometheus-* --dump-config-to
      --enable-metric-reporting --metrics-host --metrics-port --metrics-reporters --publish-metrics
      MC_TE_METRIC MC_STORE_CLIENT_METRIC_INTERVAL ATOM_PROFILER_* OFFLOAD_PROFILE TLLM_PROFILE_*
      *_TORCH_PROFILER_DIR NIXL_TELEMETRY_*

  - id: logging
    action: remove
    reason: logging
    explanation: Changes what is printed, not what is served.
    match: >
      --log-level --log-level-http --decode-log-interval --disable-uvicorn-access-log
      DYN_LOG DYN_SKIP_SGLANG_LOG_FORMATTING SGLANG_LOG_* SGLANG_HICACHE_DEBUG_* VLLM_LOG_STATS_INTERVAL
      TLLM_LOG_LEVEL TLLM_AUTOTUNER_LOG_* MORI_*LOG_LEVEL ATOM_DEBUG_* NO_COLOR HF_HUB_DISABLE_PROGRESS_BARS
      *.yaml.print_iter_log

  - id: development-endpoints
    action: remove
    reason: development endpoints
    explanation: Opens routes that reset the cache and call into workers, which a public server must not offer.
    match: VLLM_SERVER_DEV_MODE

  - id: container-housekeeping
    action: remove
    reason: container housekeeping
    explanation: Suits Python and Enroot to InferenceX's Slurm jobs.
    match: >
      PYTHONUNBUFFERED PYTHONNOUSERSITE PYTHONDONTWRITEBYTECODE PYTHONPYCACHEPREFIX PIP_BREAK_SYSTEM_PACKAGES ENROOT_*
      PIP_CONFIG_FILE PIP_*INDEX_URL

  - id: setup-packages
    action: remove
    reason: read by the setup script
    explanation: The packages are in the launch's install lines or its setup.
    match: SETUP_PIP_PACKAGES

  - id: cluster-caches
    action: remove
    reason: cluster cache
    explanation: Points at storage of InferenceX's clusters, or assumes that the checkpoint is already there.
    match: >
      HF_HOME HF_HUB_CACHE HF_HUB_OFFLINE HUGGINGFACE_HUB_CACHE TRANSFORMERS_CACHE TRANSFORMERS_OFFLINE
      *_CACHE_DIR VLLM_CACHE_ROOT XDG_CACHE_HOME FLASHINFER_WORKSPACE_BASE
      HF_MODULES_CACHE TLLM_AUTOTUNER_CACHE_PATH

  - id: autotuner-seed
    action: disclose
    reason: cluster cache
    note: >
      The benchmark loaded saved FlashInfer tuning results. This command tunes at its first start, which can leave less
      memory for the KV cache.
    match: AUTOTUNE_CACHE_SEED AUTOTUNE_CONFIG_HASH

  - id: chat-template
    action: disclose
    when: { model: dsv4 }
    reason: InferenceX's chat template
    note: >
      The benchmark ran with InferenceX's own chat template, which drops tool definitions. This command uses the
      model's built-in encoding, so that tool calls work.
    match: --chat-template

  - id: rdma-devices
    action: replace
    placeholder: $IB_DEVICES
    except: ["^*", auto*]
    explanation: Names the RDMA devices of InferenceX's nodes, so a placeholder stands for the reader's.
    match: >
      NCCL_IB_HCA MOONCAKE_DEVICE MORI_RDMA_DEVICES NVSHMEM_HCA_LIST IBDEVICES
      --disaggregation-ib-device --mooncake-ib-device *.device_name

  - id: rdma-device-ports
    action: replace
    placeholder: $IB_DEVICE_PORTS
    except: [all]
    explanation: Names the RDMA devices and ports of InferenceX's nodes, so a placeholder stands for the reader's.
    match: UCX_NET_DEVICES

  - id: rdma-device-mapping
    action: replace
    placeholder: $IB_DEVICE_MAPPING
    explanation: Assigns the RDMA devices of InferenceX's nodes to ranks, so a placeholder stands for the reader's.
    match: NVSHMEM_HCA_PE_MAPPING

  - id: efa-devices
    action: replace
    placeholder: $EFA_DEVICES
    explanation: Names the EFA devices of InferenceX's nodes, so a placeholder stands for the reader's.
    match: MC_MS_FILTERS

  - id: gid-index
    action: replace
    placeholder: $IB_GID_INDEX
    explanation: The GID index depends on the fabric, so a placeholder stands for the reader's.
    match: >
      *_GID_INDEX

  - id: unused-traffic-class
    action: remove
    when: { nodes: single }
    reason: cluster network
    explanation: A cluster sets it for every job, but a launch on one node sends nothing over RDMA.
    match: MORI_RDMA_TC

  - id: traffic-class
    action: replace
    placeholder: $IB_TRAFFIC_CLASS
    explanation: The traffic class depends on the fabric, so a placeholder stands for the reader's.
    match: MORI_RDMA_TC MORI_IO_TC NCCL_IB_TC MC_IB_TC

  - id: socket-interface
    action: replace
    placeholder: $SOCKET_IFNAME
    except: [lo, "^*"]
    explanation: Names a network interface of InferenceX's nodes, so a placeholder stands for the reader's.
    match: >
      *_SOCKET_IFNAME

  - id: simulated-draw-ahead
    action: keep
    note: >
      By its name, SGLANG_OPT_DSV41_DSPARK_SIM_DRAW_AHEAD belongs to the benchmark's simulated acceptance. It is kept
      as submitted; try the command without it.
    match: SGLANG_OPT_DSV41_DSPARK_SIM_DRAW_AHEAD

  - id: blocking-launches
    action: keep
    note: >
      CUDA_LAUNCH_BLOCKING makes every kernel launch wait. It is a debugging switch that slows serving, but the
      benchmark ran with it.
    match: CUDA_LAUNCH_BLOCKING

  - id: dummy-inputs
    action: keep
    note: >
      VLLM_RANDOMIZE_DP_DUMMY_INPUTS only varies the filler batches of idle data-parallel ranks, so that they do not all
      pick the same experts. Real requests are not affected.
    match: VLLM_RANDOMIZE_DP_DUMMY_INPUTS

  - id: autotuner-inputs
    action: keep
    note: >
      TRTLLM_GEN_MOE_AUTOTUNE_DUMMY_DISTRIBUTION shapes the batches with which kernels are tuned at start-up. Real
      requests are not affected.
    match: TRTLLM_GEN_MOE_AUTOTUNE_DUMMY_DISTRIBUTION

  - id: hip-queues
    action: keep
    note: >
      Despite its name, DEBUG_HIP_DYNAMIC_QUEUES is a tuning switch: at 0, each HIP stream stays on one hardware queue.
    match: DEBUG_HIP_DYNAMIC_QUEUES

  # The settings below have been seen upstream, and stay as submitted.
  - id: addresses
    action: keep
    explanation: Where the process listens.
    match: --host --port

  - id: remote-code
    action: keep
    explanation: Runs the Python code that comes with the checkpoint.
    match: --trust-remote-code

  - id: router-flags
    action: keep
    explanation: How a router or frontend takes requests, how it finds and picks workers, and when it gives up on one.
    match: >
      --active-decode-blocks-threshold --active-prefill-tokens-threshold --active-prefill-tokens-threshold-frac
      --atom-pd-rank-mapping-policy --backend --balance-abs-threshold --balance-rel-threshold --cache-threshold
      --connect-timeout-secs --decode --decode-policy --disable-circuit-breaker --disable-health-check --disable-retries
      --dp-aware --dyn-chat-processor --dyn-preprocess-workers --eviction-interval --health-check-interval-secs
      --health-check-timeout-secs --health-failure-threshold --http-port --intra-node-data-parallel-size
      --kv-cache-block-size --kv-connector --no-kv-events --no-router-kv-events --pd-disaggregation --policy --prefill
      --prefill-policy --request-id-headers --request-timeout-secs --router-decode-active-request-weight
      --router-kv-events --router-min-initial-workers --router-mode --router-policy-config --router-queue-threshold
      --router-replica-sync --router-reset-states --router-session-affinity-mode --router-session-affinity-ttl-secs
      --router-temperature --tokenizer --vllm-discovery-address --vllm-pd-disaggregation --worker-startup-check-interval
      --worker-startup-timeout-secs --worker-urls

  - id: tokenspeed-settings
    action: keep
    when: { engine: tokenspeed }
    explanation: Options of TokenSpeed's server and its container.
    match: >
      --all2all-backend --attn-tp-size --chunked-prefill-size --cudagraph-capture-sizes --data-parallel-address
      --data-parallel-rpc-port --data-parallel-size --decode-context-parallel-size --decode-monokernel
      --disable-kvstore --disable-load-monitoring --disable-prefill-graph --dist-init-addr --dtype
      --enable-prefix-caching --enable-speculative-sampling --ep-size --gpu-memory-utilization --grammar-backend
      --kv-cache-dtype --kv-parallel-size --kvstore-io-backend --kvstore-ratio --kvstore-size
      --kvstore-write-policy --language-model-only --max-cudagraph-capture-size --max-model-len --max-num-seqs
      --max-prefill-tokens --model --model-alias --moe-backend --moe-tp-size --nnodes --node-rank --parser
      --pipeline-parallel-size --prefill-decode-interval --quantization --reasoning-parser --revision
      --sampling-backend --served-model-name --speculative-algorithm --speculative-draft-model-path
      --speculative-draft-model-revision --speculative-eagle-topk --speculative-num-draft-tokens
      --speculative-num-steps --speculative-rejection-sample-method --stream-interval --tokenizer-cache-enable-l0
      --tokenizer-cache-enable-l1 --tool-call-parser
      NVIDIA_DRIVER_CAPABILITIES NVIDIA_VISIBLE_DEVICES PYTHONSAFEPATH TOKENSPEED_*_VERSION TOKENSPEED_*WHEEL_URL
      TOKENSPEED_HEALTH_CHECK_TIMEOUT TOKENSPEED_JIT_COMPILE_CHECK

  - id: tilert-settings
    action: keep
    when: { engine: tilert }
    explanation: Options of TileRT's servers and its router.
    match: >
      --ctrl-port --decode-capacity --default-temperature --default-top-k --default-top-p --engine --generation-config
      --max-seq-len --model-path --model-weights-dir --num-mtp --parser --queue-timeout --return-tokens-as-token-ids
      --transport --vllm-url --with-mtp
      BOOTSTRAP_TORCH DECODE_EXPECTED_SMS SERVE_DEPS TILERT_CKPT_DIR TILERT_EP_BATCH
      TILERT_DSV41_TP8XN TILERT_MP_GROUP_SIZE RDMAV_FORK_SAFE TILERT_PD_NNODES
      TILERT_PD_NODE_RANK TILERT_PD_RDZV TILERT_ROLE TILERT_ROUTER_P_URLS TILERT_WEP_GRAPH_LANES

  - id: service-flags
    action: keep
    explanation: >
      Addresses, sizes and eviction of the services beside the workers, such as etcd, NATS, nginx and KV stores.
    match: >
      --advertise-client-urls --allocation-strategy --chunk-size --client-ttl --component --data-dir
      --default-kv-lease-ttl --enable-http-metadata-server --eviction-high-watermark-ratio --eviction-policy
      --eviction-ratio --eviction-trigger-watermark --global-segment-size --grpc-endpoint --grpc-startup-deadline-secs
      --http-host --http-metadata-server-host --http-metadata-server-port --l1-align-bytes --l1-init-size-gb
      --l1-read-ttl-seconds --l1-size-gb --listen-client-urls --local-buffer-size --master-server-address
      --max-cpu-workers --max-gpu-workers --max-workers --memory-allocator --metadata-server
      --no-separate-object-groups --protocol --rpc-port --rpc-thread-num --supported-transfer-mode --threads -c -g -js
      -p -sd

  - id: sglang-speculation
    action: keep
    when: { engine: sglang }
    explanation: >
      Speculative decoding: the method, its draft model and length, and how drafts are verified.
    match: >
      --enable-linear-replayssm-spec --linear-replayssm-cache-len --speculative-algorithm
      --speculative-draft-attention-backend --speculative-draft-kv-cache-dtype --speculative-draft-model-path
      --speculative-draft-model-revision --speculative-dspark-block-size --speculative-eagle-topk
      --speculative-moe-a2a-backend --speculative-moe-runner-backend --speculative-num-draft-tokens
      --speculative-num-steps --speculative-use-block-verification

  - id: sglang-kv-offload
    action: keep
    when: { engine: sglang }
    explanation: >
      Moves KV cache out of the GPU, to host memory, a store or another worker. Sizes suit the benchmark's nodes.
    match: >
      --enable-hierarchical-cache --enable-unified-cache-external-linker --hicache-host-memory-mode --hicache-io-backend
      --hicache-mem-layout --hicache-ratio --hicache-size --hicache-storage-backend
      --hicache-storage-backend-extra-config --hicache-write-policy --unified-cache-external-linker-backend
      --unified-cache-external-linker-config

  - id: sglang-disaggregation
    action: keep
    when: { engine: sglang }
    explanation: Says whether a worker prefills or decodes, and how the two hand requests over.
    match: >
      --disaggregation-bootstrap-port --disaggregation-decode-allocation-policy
      --disaggregation-decode-enable-radix-cache --disaggregation-decode-extra-slots --disaggregation-mode
      --disaggregation-transfer-backend --optimistic-prefill-attempts

  - id: sglang-routing
    action: keep
    when: { engine: sglang }
    explanation: How a worker talks to its router, and what it tells it about its cache.
    match: >
      --kv-events-config --request-plane --router-host-cache-hit-weight --router-kv-overlap-score-credit --router-mode
      --router-session-affinity-ttl-secs

  - id: sglang-parsers
    action: keep
    when: { engine: sglang }
    explanation: Shapes prompts, and turns the model's text into tool calls and reasoning. A change alters the replies.
    match: >
      --dyn-reasoning-parser --dyn-tool-call-parser --reasoning-parser --tool-call-parser

  - id: sglang-placement
    action: keep
    when: { engine: sglang }
    explanation: Places a worker on its nodes and devices, and lets its ranks find each other.
    match: >
      --dist-init-addr --nnodes --node-rank

  - id: sglang-cuda-graphs
    action: keep
    when: { engine: sglang }
    explanation: Which batches are compiled or captured as CUDA graphs. More of them cost memory and time at start-up.
    match: >
      --cuda-graph-backend-decode --cuda-graph-backend-prefill --cuda-graph-bs-decode --cuda-graph-bs-prefill
      --cuda-graph-max-bs --cuda-graph-max-bs-decode --disable-cuda-graph

  - id: sglang-parallelism
    action: keep
    when: { engine: sglang }
    explanation: Splits the model and its requests over GPUs, and says how the parts exchange data.
    match: >
      --attn-cp-size --attn-dp-size --cp-strategy --data-parallel-size --dcp-comm-backend --dcp-size
      --decode-context-parallel-size --deepep-config --deepep-mode --disable-attn-tp-gather --dp --dp-size
      --enable-cp-decode-attn-tp --enable-dp-attention --enable-dp-attention-local-control-broadcast --enable-dp-lm-head
      --enable-eplb --enable-layernorm-sp --enable-megamoe-for-layernorm-sp --enable-prefill-cp
      --enable-two-batch-overlap --ep-dispatch-algorithm --ep-num-redundant-experts --ep-size --eplb-algorithm
      --eplb-rebalance-num-iterations --expert-distribution-recorder-buffer-size --expert-distribution-recorder-mode
      --expert-parallel-size --moe-a2a-backend --moe-dense-tp-size --pipeline-parallel-size --pp-max-micro-batch-size
      --tensor-parallel-size --tp --tp-size

  - id: sglang-batching
    action: keep
    when: { engine: sglang }
    explanation: >
      Limits a batch, and orders prefill and decode work. These trade latency for throughput, and often follow the
      concurrency.
    match: >
      --chunked-prefill-size --enable-prefill-delayer --load-balance-method --max-prefill-tokens --max-running-requests
      --min-free-slots-delay --prefill-decode-interval --prefill-decode-interval-min-bs --prefill-delayer-max-delay-ms
      --prefill-delayer-queue-min-ratio --prefill-delayer-token-usage-low-watermark --prefill-max-requests
      --prefill-round-robin-balance --schedule-policy --scheduler-recv-interval

  - id: sglang-memory
    action: keep
    when: { engine: sglang }
    explanation: Sizes and lays out the cache in GPU memory, and says which prefixes are kept for reuse.
    match: >
      --context-length --disable-radix-cache --hybrid-cache-checkpoints-level --kv-cache-dtype --mamba-full-memory-ratio
      --mamba-max-states-per-path --mamba-radix-cache-strategy --mamba-scheduler-strategy --mamba-ssm-dtype
      --mamba-track-interval --max-mamba-cache-size --max-total-tokens --mem-fraction-static --page-size
      --strip-thinking-cache --swa-full-tokens-ratio --swa-prefix-tails

  - id: sglang-loading
    action: keep
    when: { engine: sglang }
    explanation: Names the checkpoint and its tokenizer, and says how they are loaded.
    match: >
      --dtype --model-loader-extra-config --model-path --quantization --revision --served-model-name --tokenizer-backend
      --tokenizer-path --trust-remote-code --weight-loader-disable-mmap --weight-loader-drop-cache-after-load
      --weight-loader-prefetch-checkpoints --weight-loader-prefetch-num-threads

  - id: sglang-kernels
    action: keep
    when: { engine: sglang }
    explanation: >
      Picks kernels for attention, experts, matrix products and collectives. The choice depends on the GPU and the
      image.
    match: >
      --attention-backend --bf16-gemm-backend --disable-flashinfer-autotune --disable-shared-experts-fusion
      --dsa-decode-backend --dsa-prefill-backend --dsa-topk-backend --dsv4-attn-backend --enable-aiter-allreduce-fusion
      --enable-amd-monokernel --enable-deepseek-v4-fp4-indexer --enable-dsa-fp4-indexer
      --enable-flashinfer-allreduce-fusion --enable-symm-mem --enable-torch-symm-mem
      --enforce-disable-flashinfer-allreduce-fusion --enforce-shared-experts-fusion
      --flashinfer-allreduce-fusion-backend --fp4-gemm-backend --linear-attn-decode-backend
      --linear-attn-prefill-backend --linear-attn-verify-backend --moe-runner-backend --monokernel-backend
      --nsa-decode-backend --nsa-prefill-backend

  - id: sglang-flags
    action: keep
    when: { engine: sglang }
    explanation: Other options of SGLang's server, which its --help describes.
    match: >
      --allow-auto-truncate --enable-decoder-swa-bounded-replay --enable-dsa-cache-layer-split
      --enable-encoder-swa-bounded-replay --enable-fp32-lm-head --gc-threshold --incremental-streaming-output
      --mm-feature-transport --no-ple-offload-embedding --ple-offload-backend --ple-offload-embedding
      --preferred-sampling-params --qsa-indexer-dtype --random-seed --skip-server-warmup --skip-tokenizer-init
      --stream-interval --tokenizer-worker-num --watchdog-timeout

  - id: vllm-speculation
    action: keep
    when: { engine: [vllm, tilert] }
    explanation: >
      Speculative decoding: the method, its draft model and length, and how drafts are verified.
    match: >
      --speculative-config --use-replayssm

  - id: vllm-kv-offload
    action: keep
    when: { engine: [vllm, tilert] }
    explanation: >
      Moves KV cache out of the GPU, to host memory, a store or another worker. Sizes suit the benchmark's nodes.
    match: >
      --kv-offloading-backend --kv-offloading-size --kv-transfer-config

  - id: vllm-disaggregation
    action: keep
    when: { engine: [vllm, tilert] }
    explanation: Says whether a worker prefills or decodes, and how the two hand requests over.
    match: >
      --disaggregation-mode

  - id: vllm-routing
    action: keep
    when: { engine: [vllm, tilert] }
    explanation: How a worker talks to its router, and what it tells it about its cache.
    match: >
      --kv-events-config --request-plane

  - id: vllm-parsers
    action: keep
    when: { engine: [vllm, tilert] }
    explanation: Shapes prompts, and turns the model's text into tool calls and reasoning. A change alters the replies.
    match: >
      --default-chat-template-kwargs --dyn-default-thinking-mode --dyn-enable-structural-tag --dyn-reasoning-parser
      --dyn-tool-call-parser --enable-auto-tool-choice --reasoning-parser --tool-call-parser

  - id: vllm-placement
    action: keep
    when: { engine: [vllm, tilert] }
    explanation: Places a worker on its nodes and devices, and lets its ranks find each other.
    match: >
      --data-parallel-address --data-parallel-hybrid-lb --data-parallel-rank --data-parallel-rpc-port
      --data-parallel-size-local --data-parallel-start-rank --device-ids --grpc-port --headless --master-addr
      --master-port --nnodes --node-rank --numa-bind --numa-bind-nodes

  - id: vllm-cuda-graphs
    action: keep
    when: { engine: [vllm, tilert] }
    explanation: Which batches are compiled or captured as CUDA graphs. More of them cost memory and time at start-up.
    match: >
      --compilation-config --compilation-config.pass_config.fuse_allreduce_rms --enforce-eager
      --max-cudagraph-capture-size

  - id: vllm-parallelism
    action: keep
    when: { engine: [vllm, tilert] }
    explanation: Splits the model and its requests over GPUs, and says how the parts exchange data.
    match: >
      --all2all-backend --cp-kv-cache-interleave-size --data-parallel-size --dbo-decode-token-threshold
      --dbo-prefill-token-threshold --dcp-comm-backend --decode-context-parallel-size --enable-dbo --enable-eplb
      --enable-expert-parallel --eplb-config --mm-encoder-tp-mode --pipeline-parallel-size --tensor-parallel-size

  - id: vllm-batching
    action: keep
    when: { engine: [vllm, tilert] }
    explanation: >
      Limits a batch, and orders prefill and decode work. These trade latency for throughput, and often follow the
      concurrency.
    match: >
      --async-scheduling --enable-chunked-prefill --long-prefill-token-threshold --long-prefill-token-threshold-adaptive
      --max-num-active-seqs --max-num-batched-tokens --max-num-seqs --no-async-scheduling --prefill-schedule-interval
      --scheduler-cls --watermark

  - id: vllm-memory
    action: keep
    when: { engine: [vllm, tilert] }
    explanation: Sizes and lays out the cache in GPU memory, and says which prefixes are kept for reuse.
    match: >
      --block-size --disable-hybrid-kv-cache-manager --enable-prefix-caching --gpu-memory-utilization --kv-cache-dtype
      --kv-cache-memory --kv-cache-memory-bytes --mamba-cache-dtype --mamba-ssm-cache-dtype --max-model-len
      --no-disable-hybrid-kv-cache-manager --no-enable-prefix-caching --prefix-cache-retention-interval
      --prefix-match-unit

  - id: vllm-loading
    action: keep
    when: { engine: [vllm, tilert] }
    explanation: Names the checkpoint and its tokenizer, and says how they are loaded.
    match: >
      --enable-ep-weight-filter --hf-overrides --language-model-only --load-format --model --safetensors-load-strategy
      --served-model-name --tokenizer-mode --trust-remote-code

  - id: vllm-kernels
    action: keep
    when: { engine: [vllm, tilert] }
    explanation: >
      Picks kernels for attention, experts, matrix products and collectives. The choice depends on the GPU and the
      image.
    match: >
      --attention-backend --attention-config --attention-config.use_fp4_indexer_cache --disable-custom-all-reduce
      --kda-prefill-backend --kernel-config --moe-backend --monokernel --no-enable-flashinfer-autotune

  - id: vllm-flags
    action: keep
    when: { engine: [vllm, tilert] }
    explanation: Other options of vLLM's server, which its --help describes.
    match: >
      --additional-config --api-server-count --config --cpu-distributed-timeout-seconds --cpu-offload-gb
      --distributed-executor-backend --enable-cumem-allocator --enable-prompt-tokens-details --enable-sleep-mode
      --engram-config --stream-interval

  - id: trtllm-flags
    action: keep
    when: { engine: trtllm }
    explanation: Options of TensorRT-LLM's server. Most of its tuning is in the config file.
    match: >
      --chat-template --config --disaggregation-mode --extra-engine-args --model-path --moe-expert-parallel-size
      --pipeline-parallel-size --publish-events-and-metrics --request-plane --served-model-name --tensor-parallel-size
      --tool-parser --tp-size

  - id: atom-flags
    action: keep
    when: { engine: atom }
    explanation: Options of ATOM's server.
    match: >
      --attn-prefill-chunk-size --block-size --cudagraph-capture-sizes --cudagraph-mode --decode-context-parallel-size
      --draft-model --enable-dp-attention --enable-expert-parallel --enable-prefix-caching --enforce-eager
      --gpu-memory-utilization --index-cache-dtype --kv-cache-dtype --kv-transfer-config --level
      --max-num-batched-tokens --max-num-seqs --method --model --num-speculative-tokens --online-quant-config
      --pipeline-parallel-size --served-model-name --server-port --state-checkpoint-interval-tokens
      --state-checkpoint-slots --tensor-parallel-size --timeout-keep-alive --trust-remote-code -tp

  - id: sglang-reasoning-variables
    action: keep
    explanation: Sets whether and how long the model thinks when a request does not say. A change alters the replies.
    match: >
      SGLANG_DEFAULT_THINKING SGLANG_DSV41_REASONING_EFFORT SGLANG_DSV4_REASONING_EFFORT SGLANG_ENABLE_THINKING
      SGLANG_REASONING_EFFORT

  - id: sglang-timeout-variables
    action: keep
    explanation: Timeouts and health checks, which long start-ups and long requests can otherwise trip.
    match: >
      SGLANG_DECODE_BOOTSTRAP_TIMEOUT SGLANG_DISAGGREGATION_BOOTSTRAP_TIMEOUT SGLANG_DISAGGREGATION_ENGINE_INIT_TIMEOUT
      SGLANG_DISAGGREGATION_HEARTBEAT_MAX_FAILURE SGLANG_DISAGGREGATION_WAITING_TIMEOUT
      SGLANG_ENABLE_HEALTH_ENDPOINT_GENERATION SGLANG_HEALTH_CHECK_TIMEOUT SGLANG_HEALTH_STARTING_OK
      SGLANG_REQUEST_STATE_WAIT_TIMEOUT SGLANG_TIMEOUT_KEEP_ALIVE

  - id: sglang-transfer-variables
    action: keep
    explanation: Tunes how KV cache moves between workers, or to and from a store.
    match: >
      SGLANG_DISAGGREGATION_NIXL_BACKEND SGLANG_DISAGGREGATION_NUM_PRE_ALLOCATE_REQS SGLANG_DISAGGREGATION_QUEUE_SIZE
      SGLANG_DISAGGREGATION_THREAD_POOL_SIZE SGLANG_DISAGG_PREFILL_EARLY_SEND_CACHED_PREFIX SGLANG_DISAGG_STAGING_BUFFER
      SGLANG_DISAGG_STAGING_BUFFER_SIZE_MB SGLANG_DISAGG_STAGING_POOL_SIZE_MB SGLANG_HACK_SEQ_BOOTSTRAP_ROOM
      SGLANG_MOONCAKE_CUSTOM_MEM_POOL SGLANG_MOONCAKE_MAX_TRANSFER_BATCH_INDICES

  - id: sglang-variables
    action: keep
    explanation: >
      Switches and sizes of SGLang's kernels, caches and scheduler. Many are experimental, and hold only for the image
      that ran.
    match: >
      IN_BATCH_PREFIX_CACHING_CHECK_THRESHOLD SGLANG_AITER_K3_OPT SGLANG_AITER_MEGA_EPLB_FUSED_MAP_RECORD
      SGLANG_AITER_MEGA_EPLB_PREFILL_ONLY SGLANG_AITER_MEGA_RANK_SYNC SGLANG_AITER_MLA_PERSIST
      SGLANG_AMD_FLYDSL_MEGA_MOE_MTPR SGLANG_AMD_FLYDSL_MEGA_QUANT SGLANG_AMD_MONO_K31_WIDE
      SGLANG_AMD_USE_FLYDSL_MEGA_MOE SGLANG_CLIP_MAX_NEW_TOKENS_ESTIMATION SGLANG_CUSTOM_ALL_REDUCE_V2_MAX_SIZE_KB
      SGLANG_CUTEDSL_MOE_NVFP4_DISPATCH SGLANG_DCP_PUSH_COMBINE_MAX_ROWS SGLANG_DEEPEP_NUM_MAX_DISPATCH_TOKENS_PER_RANK
      SGLANG_DISABLE_DRAFT_EXTEND_CUDA_GRAPH SGLANG_DISABLE_TP_MEMORY_INBALANCE_CHECK SGLANG_DP_SHARED_EXPERT_LOCAL
      SGLANG_DP_USE_GATHERV SGLANG_DP_USE_REDUCE_SCATTER SGLANG_DSA_FUSE_TOPK SGLANG_DSA_MQA_LOGITS_FREE_MEM_FRACTION
      SGLANG_DSPARK_FOLDED_SAMPLING SGLANG_DSPARK_OPT_MARKOV_W2_BF16 SGLANG_DSV41_ENGRAM_HOST_TABLE_LAYOUT
      SGLANG_DSV4_DENSE_MXSCALE SGLANG_DSV4_FP4_EXPERTS SGLANG_DSV4_GROUPED_ASM SGLANG_DSV4_KV_LAYOUT
      SGLANG_DSV4_MHC_PREWARM SGLANG_DSV4_UNIFIED_KV_FP8 SGLANG_ENABLE_DSV41_ENGRAM_HOST_TABLE
      SGLANG_ENABLE_EAGLE_POST_VERIFY_CUDA_GRAPH SGLANG_ENABLE_FLASHINFER_GEMM SGLANG_ENABLE_JIT_DEEPGEMM
      SGLANG_ENABLE_METADATA_GLUE_GRAPH SGLANG_ENABLE_NV_MEGA_RUNTIME_OPTIMIZATION SGLANG_ENABLE_OVERLAP_PLAN_STREAM
      SGLANG_ENABLE_PREFILL_WAR_READ_DONE SGLANG_ENABLE_ROCM_K3_ROW_SHARDED_ROUTED_FRONT
      SGLANG_ENABLE_ROCM_K3_ROW_SHARDED_STREAM SGLANG_ENABLE_SPEC_V2 SGLANG_ENABLE_TP_MEMORY_INBALANCE_CHECK
      SGLANG_ENABLE_UNIFIED_RADIX_TREE SGLANG_FLASHINFER_AUTOTUNE_CACHE SGLANG_FLASHINFER_FP4_GEMM_BACKEND
      SGLANG_FLASHINFER_NUM_MAX_DISPATCH_TOKENS_PER_RANK SGLANG_FLASHINFER_NVFP4_PER_TOKEN_ACTIVATION
      SGLANG_FORCE_COARSE_WAR_BARRIER SGLANG_FORCE_TRITON_MOE_FP8 SGLANG_FP8_PAGED_MQA_LOGITS_TORCH
      SGLANG_GLM_NEXTN_MOE_PTPC SGLANG_HACK_FLASHMLA_BACKEND SGLANG_HICACHE_MAMBA_HOST_RATIO
      SGLANG_JIT_DEEPGEMM_FAST_WARMUP SGLANG_JIT_DEEPGEMM_PRECOMPILE SGLANG_MAMBA_SSM_DTYPE SGLANG_MLA_HCA_KV_SPLITS
      SGLANG_MOE_NVFP4_DISPATCH SGLANG_MORI_COMBINE_DTYPE SGLANG_MORI_DISPATCH_DTYPE
      SGLANG_MORI_DISPATCH_INTER_KERNEL_SWITCH_THRESHOLD SGLANG_MORI_NUM_MAX_DISPATCH_TOKENS_PER_RANK
      SGLANG_MORI_NUM_WORKERS SGLANG_MORI_QP_PER_TRANSFER SGLANG_MORI_RECV_BOUND
      SGLANG_NCCL_ALL_GATHER_IN_OVERLAP_SCHEDULER_SYNC_BATCH SGLANG_NUMA_BIND_V2 SGLANG_NVFP4_CKPT_FP8_NEXTN_MOE
      SGLANG_OPT_CUDA_GRAPH_FILL_FAST_PATH SGLANG_OPT_DEEPGEMM_HC_PRENORM SGLANG_OPT_DEEPGEMM_MEGA_GATE
      SGLANG_OPT_DEEPGEMM_MEGA_MOE SGLANG_OPT_DEEPGEMM_MEGA_MOE_NUM_MAX_TOKENS_PER_RANK
      SGLANG_OPT_DEEPGEMM_MEGA_MOE_USE_FP4_ACTS SGLANG_OPT_DEEPGEMM_MEGA_MOE_USE_MXF4_KIND
      SGLANG_OPT_DFLASH_RING_LOCS_FUSED SGLANG_OPT_DPSK_V4_RADIX SGLANG_OPT_DSV41_BF16_INDEX_LOGITS
      SGLANG_OPT_DSV41_ENGRAM_PEER_SHARDS SGLANG_OPT_DSV41_MEGA_MHC_PREFILL SGLANG_OPT_FIX_HASH_MEGA_MOE
      SGLANG_OPT_FIX_MEGA_MOE_MEMORY SGLANG_OPT_FIX_NEXTN_MEGA_MOE SGLANG_OPT_FP8_WO_A_FUSED_INVROPE
      SGLANG_OPT_MAMBA_SKIP_DECODE_LOCK SGLANG_OPT_RELEASE_PREFILL_SWA SGLANG_OPT_SCHEDULER_SHM_SYNC
      SGLANG_OPT_SMALL_FIELD_COPY_VECTORIZED SGLANG_OPT_SPEC_COMPACT_VERIFY_SAMPLING SGLANG_OPT_SPEC_PACKED_VERIFY_BCAST
      SGLANG_OPT_SPEC_POST_VERIFY_ONE_LAUNCH_LOAD SGLANG_OPT_SPEC_VERIFY_REUSE_STAGED_INPUTS
      SGLANG_OPT_SWA_RELEASE_LEAF_LOCK_AFTER_WINDOW SGLANG_OPT_SWA_SPLIT_LEAF_ON_INSERT
      SGLANG_OPT_UNIFIED_CACHE_FREE_OUT_OF_WINDOW_SLOTS SGLANG_OPT_USE_AITER_BATCHED_GEMM SGLANG_OPT_USE_AITER_MHC_POST
      SGLANG_OPT_USE_AITER_MHC_PRE SGLANG_OPT_USE_CUSTOM_ALL_REDUCE_V2 SGLANG_OPT_USE_DEEPGEMM_MEGA_MOE
      SGLANG_OPT_USE_FAST_MASK_EP SGLANG_OPT_USE_FUSED_COMPRESS SGLANG_OPT_USE_FUSED_HASH_TOPK
      SGLANG_OPT_USE_FUSED_STORE_CACHE SGLANG_OPT_USE_JIT_INDEXER_METADATA SGLANG_OPT_USE_JIT_KERNEL_FUSED_TOPK
      SGLANG_OPT_USE_JIT_NORM SGLANG_OPT_USE_OLD_COMPRESSOR SGLANG_OPT_USE_ONLINE_COMPRESS
      SGLANG_OPT_USE_OVERLAP_STORE_CACHE SGLANG_OPT_USE_TILELANG_INDEXER SGLANG_OPT_USE_TILELANG_MHC_POST
      SGLANG_OPT_USE_TILELANG_MHC_PRE SGLANG_OPT_USE_TILELANG_SWA_PREPARE SGLANG_OPT_USE_TOPK_V2
      SGLANG_OPT_USE_TRITON_SWA_PREPARE SGLANG_PP_LAYER_PARTITION SGLANG_RAGGED_VERIFY_MODE SGLANG_ROCM_FUSED_DECODE_MLA
      SGLANG_ROCM_RUNTIME_RESERVE_GB SGLANG_ROCM_SPARSE_MLA_DECODE_HIP SGLANG_ROUTER_P2C_LOAD_METRIC
      SGLANG_SHARED_EXPERT_TP1 SGLANG_SPEC_TP_SYNC SGLANG_TOPK_TRANSFORM_512_TORCH
      SGLANG_TRTLLM_MHA_DECODE_SEQ_LEN_SPLITS SGLANG_TRTLLM_MHA_FULL_ATTN_KV_SPLITS SGLANG_USE_AITER
      SGLANG_USE_AITER_UNIFIED_ATTN SGLANG_USE_MESSAGE_QUEUE_BROADCASTER SGLANG_USE_ROCM700A SGL_ENABLE_JIT_DEEPGEMM

  - id: vllm-timeout-variables
    action: keep
    explanation: Timeouts and health checks, which long start-ups and long requests can otherwise trip.
    match: >
      VLLM_ENGINE_READY_TIMEOUT_S VLLM_EXECUTE_MODEL_TIMEOUT_SECONDS VLLM_HTTP_TIMEOUT_KEEP_ALIVE
      VLLM_NIXL_ABORT_REQUEST_TIMEOUT VLLM_RPC_TIMEOUT

  - id: vllm-transfer-variables
    action: keep
    explanation: Tunes how KV cache moves between workers, or to and from a store.
    match: >
      VLLM_CONNECTOR_PREFETCH_DEPTH VLLM_CONNECTOR_PREFETCH_KV_CAP VLLM_MAX_ASYNC_KV_ADMITS_PER_STEP
      VLLM_MOONCAKE_LOAD_RECV_THREADS VLLM_MOONCAKE_STORE_SELECTIVE_LEASE VLLM_MOONCAKE_STORE_SEND_THREADS
      VLLM_NIXL_SIDE_CHANNEL_HOST VLLM_NIXL_SIDE_CHANNEL_PORT VLLM_USE_SIMPLE_KV_OFFLOAD

  - id: vllm-variables
    action: keep
    explanation: >
      Switches and sizes of vLLM's kernels, caches and processes. Many are experimental, and hold only for the image
      that ran.
    match: >
      TOKENSPEED_MLA_FP16_PARTIALS VLLM_ALLREDUCE_USE_FLASHINFER VLLM_ALLREDUCE_USE_SYMM_MEM
      VLLM_DP_SESSION_AFFINITY_KEY VLLM_DP_SESSION_AFFINITY_SIZE VLLM_DSV4_MEGA_FP8_COMBINE VLLM_ENABLE_GEMM_RS
      VLLM_ENABLE_K3_LATENT_MOE_TAIL_FUSION VLLM_FLASHINFER_ALLREDUCE_BACKEND VLLM_FLOAT32_MATMUL_PRECISION
      VLLM_KIMI_K3_SHARD_SP_SHARED_EXPERT VLLM_MAX_TOKENS_PER_EXPERT_FP4_MOE VLLM_MEMORY_PROFILER_ESTIMATE_CUDAGRAPHS
      VLLM_PLUGINS VLLM_PORT VLLM_PP_LAYER_PARTITION VLLM_PREFIX_CACHE_RETENTION_INTERVAL
      VLLM_ROCM_AITER_MLA_ASM_PADDING VLLM_ROCM_MINIMAX_M3_MONO VLLM_ROCM_QUICK_REDUCE_CAST_BF16_TO_FP16
      VLLM_ROCM_QUICK_REDUCE_QUANTIZATION VLLM_ROCM_QUICK_REDUCE_QUANTIZATION_MIN_SIZE_KB
      VLLM_ROCM_SHUFFLE_KV_CACHE_LAYOUT VLLM_ROCM_USE_AITER VLLM_ROCM_USE_AITER_FUSION_SHARED_EXPERTS
      VLLM_ROCM_USE_AITER_MHA VLLM_ROCM_USE_AITER_MOE VLLM_ROCM_USE_AITER_MOE_SITUV2_A8W4 VLLM_ROCM_USE_AITER_RMSNORM
      VLLM_ROUTED_DOWN_PROJ_STREAM_TOKEN_THRESHOLD VLLM_SPARSE_INDEXER_MAX_LOGITS_MB VLLM_SSM_CONV_STATE_LAYOUT
      VLLM_USE_BREAKABLE_CUDAGRAPH VLLM_USE_DIRECT_DCP_A2A VLLM_USE_DIRECT_DCP_KV_GATHER VLLM_USE_DIRECT_DCP_Q_GATHER
      VLLM_USE_FLASHINFER_MOE_INT4 VLLM_USE_FLASHINFER_MOE_MXFP4_MXFP8 VLLM_USE_NCCL_SYMM_MEM VLLM_USE_RUST_FRONTEND
      VLLM_USE_V2_MODEL_RUNNER VLLM_V2_WARMUP_MAX_NUM_SEQS VLLM_WORKER_MULTIPROC_METHOD

  - id: trtllm-variables
    action: keep
    explanation: Switches and sizes of TensorRT-LLM's kernels, scheduler and KV transfer.
    match: >
      MUSESPARK_OPEN_* TLLM_ADP_ROUTER_MATCH_RATE_THRESHOLD TLLM_FMHA_LIBS TLLM_NUMA_AWARE_WORKER_AFFINITY
      TRTLLM_DFLASH_WINDOWED_CTX_ARENA TRTLLM_DISAGG_IDLE_CHECK TRTLLM_DISAGG_SHARED_DRAFT_KV TRTLLM_DSA_INDEXER_BF16
      TRTLLM_ENABLE_PDL TRTLLM_EPLB_SHM_NAME TRTLLM_FUSED_DSA_METADATA TRTLLM_KVCACHE_RECV_BUFFER_COUNT
      TRTLLM_KVCACHE_SEND_BUFFER_COUNT TRTLLM_KV_CACHE_TRANSFER_TIMEOUT_SEC TRTLLM_KV_DEFER_CLOSE
      TRTLLM_KV_HOST_TIER_COLLAPSE TRTLLM_KV_HOST_TIER_DROP_PAGE_CACHE TRTLLM_KV_SWA_ENDPOINT_RETIRE
      TRTLLM_KV_TRANSFER_NUM_THREADS TRTLLM_LOW_M_GEMM_BACKEND TRTLLM_PINNED_WEIGHT_STAGING
      TRTLLM_SCHED_SHORTEST_PREFILL_FIRST TRTLLM_SCHED_SPF_AGED_LEAD_EVERY TRTLLM_SCHED_SPF_MAX_AGE_PASSES
      TRTLLM_SERVER_DISABLE_GC TRTLLM_SERVE_ENABLE_MSGSPEC TRTLLM_SKIP_KV_CACHE_ESTIMATION
      TRTLLM_TORCH_COMPILE_CONTEXT_ONLY TRTLLM_WORKER_DISABLE_GC TRT_LLM_DISABLE_LOAD_WEIGHTS_IN_PARALLEL

  - id: amd-variables
    action: keep
    explanation: Switches of ROCm, its kernel and transfer libraries, and ATOM.
    match: >
      AITER_BF16_FP8_MOE_BOUND AITER_FLYDSL_FORCE AITER_FLYDSL_STAGE2_FP8 AITER_LOG_LEVEL AITER_OPUS_STAGE2_FP8
      AITER_QUICK_REDUCE_QUANTIZATION AITER_REUSE_IDENTICAL_COMM_GROUPS AITER_SITUV2_A4W4 AITER_SITUV2_A8W4
      AITER_USE_FLYDSL_MOE_SORTING ATOM_DISABLE_MMAP ATOM_ENABLE_REPLAYSSM ATOM_HOST_IP ATOM_MLA_MAX_SPLIT_PER_BATCH
      ATOM_MLA_PAGE_SIZE ATOM_MOE_GU_ITLV ATOM_MOONCAKE_MATCHED_RAILS ATOM_ONLINE_QUANT_STREAMING
      ATOM_SPARSE_INDEXER_LOGITS_BUDGET_MB ATOM_STATE_CHECKPOINT_DEMAND ATOM_USE_TRITON_MLA GPU_MAX_HW_QUEUES
      HIP_VISIBLE_DEVICES HSA_ENABLE_IPC_MODE_LEGACY HSA_NO_SCRATCH_RECLAIM HSA_USERPTR_FOR_PAGED_MEM
      MORI_EP_LAUNCH_CONFIG_MODE MORI_IO_QP_MAX_SEND_WR MORI_MAX_DISPATCH_TOKENS_DECODE
      MORI_MAX_DISPATCH_TOKENS_PREFILL MORI_SHMEM_HEAP_SIZE MORI_SHMEM_MODE OFFLOAD_GPU_STAGING_CHUNKS
      OFFLOAD_LOAD_WORKERS OFFLOAD_MIN_LOAD_TOKENS OFFLOAD_STATE OFFLOAD_STATE_MIN_LOAD_TOKENS
      OFFLOAD_STATE_STAGING_GROUPS PYTORCH_HIP_ALLOC_CONF ROCM_QUICK_REDUCE_QUANTIZATION ROCR_VISIBLE_DEVICES
      TOPK_FORCE_PATH

  - id: dynamo-variables
    action: keep
    explanation: How Dynamo's processes find each other, carry requests, tokenize and route.
    match: >
      DYN_BACKEND_ADMISSION_ENGINE_REQUEST_LIMIT DYN_BACKEND_ADMISSION_ENGINE_REQUEST_WAITING_LIMIT
      DYN_BACKEND_ADMISSION_REQUEST_QUEUE_LIMIT DYN_CUSTOM_JINJA_TEMPLATE DYN_DEFAULT_THINKING_MODE
      DYN_DISABLE_OPENAI_STRICT_SCHEMA_VALIDATION DYN_ENGINE_CONV_AFFINITY DYN_EVENT_PLANE
      DYN_FRONTEND_ENABLE_KV_EVENTS DYN_LIFECYCLE_TRACE_ENABLED DYN_NATS_REQUEST_TIMEOUT_SECS DYN_PUBLISH_KV_EVENTS
      DYN_REQUEST_PLANE DYN_REQUEST_PLANE_CODEC DYN_ROUTER_ACTIVE_REQUEST_EXPIRY_SECS DYN_ROUTER_MODE
      DYN_ROUTER_QUEUE_THRESHOLD DYN_ROUTER_SESSION_AFFINITY_TTL_SECS DYN_ROUTER_TEMPERATURE DYN_ROUTER_TTL_SECS
      DYN_ROUTER_USE_KV_EVENTS DYN_SGL_GATEWAY_WORKERS DYN_SIDECAR_GRPC_STARTUP_DEADLINE_SECS DYN_TCP_CHANNEL_BUFFER
      DYN_TCP_CONNECT_TIMEOUT DYN_TCP_REQUEST_TIMEOUT DYN_TOKENIZER DYN_TOKENIZER_CACHE DYN_TOKENIZER_CACHE_BYTES
      DYN_TOKEN_IDS_AS_BYTES DYN_TRTLLM_ENABLE_ATTENTION_DP DYN_TRTLLM_SERVED_MODEL_NAME DYN_VLLM_KV_EVENT_PORT
      ETCD_ENDPOINTS ETCD_LEASE_TTL NATS_SERVER OTEL_EXPORT_ENABLED

  - id: kv-store-variables
    action: keep
    explanation: Addresses, transport and sizes of Mooncake, LMCache and UMBP, which carry or hold KV cache.
    match: >
      VLLM_MOONCAKE_BOOTSTRAP_PORT
      LMCACHE_BLOCKING_TIMEOUT_SECS LMCACHE_CHUNK_SIZE LMCACHE_L1_SHARD_GB LMCACHE_LOCAL_CPU
      LMCACHE_MAX_LOCAL_CPU_SIZE LMCACHE_SHARDS MC_DISABLE_HIP MC_ENABLE_DEST_DEVICE_AFFINITY MC_FORCE_MNNVL
      MC_FORCE_TCP MC_MAX_CONCURRENT_REG_MR MC_MAX_MR_SIZE MC_NUM_QP_PER_EP MC_SLICE_SIZE MC_STORE_CLIENT_METRIC
      MC_STORE_MEMCPY MC_STORE_USE_HUGEPAGE MC_TCP_ADMISSION_TIMEOUT_MS MC_TCP_BIND_ADDRESS
      MC_TCP_ENABLE_CONNECTION_POOL MC_TCP_MAX_PENDING_ADMISSIONS_PER_PEER MC_TCP_MAX_QUEUED_TRANSFERS_PER_PEER
      MC_TCP_SLICE_SIZE MC_WORKERS_PER_CTX MOONCAKE_CONFIG_PATH MOONCAKE_GLOBAL_SEGMENT_SIZE MOONCAKE_LOCAL_HOSTNAME
      MOONCAKE_MASTER MOONCAKE_PROTOCOL MOONCAKE_STANDALONE_STORAGE MOONCAKE_TE_META_DATA_SERVER UMBP_DRAM_CAPACITY
      UMBP_DRAM_USE_HUGEPAGES UMBP_SSD_ENABLED UMBP_STANDALONE_ADDRESS

  - id: network-variables
    action: keep
    explanation: Picks and tunes the transports between GPUs. These suit InferenceX's fabric, and may not suit another.
    match: >
      FI_EFA_FORK_SAFE FI_EFA_USE_DEVICE_RDMA FI_PROVIDER MPI_UCX_TLS NCCL_CUMEM_ENABLE NCCL_GRAPH_MIXING_SUPPORT
      NCCL_IB_DISABLE NCCL_MIN_NCHANNELS NCCL_MNNVL_ENABLE NCCL_MNNVL_UUID_QUERY_TIMEOUT NCCL_NET_GDR_C2C
      NCCL_NET_PLUGIN NCCL_NVLS_ENABLE NCCL_P2P_LEVEL NCCL_TIMEOUT NIXL_UCX_SGL_ENABLE NVIDIA_GDRCOPY
      NVSHMEM_ENABLE_NIC_PE_MAPPING NVSHMEM_REMOTE_TRANSPORT OMPI_MCA_coll UCX_CUDA_IPC_ENABLE_MNNVL UCX_MEMTYPE_CACHE
      UCX_MEMTYPE_REG_WHOLE UCX_MODULE_DIR UCX_RCACHE_MAX_UNRELEASED UCX_RNDV_PIPELINE_ERROR_HANDLING UCX_RNDV_SCHEME
      UCX_TCP_AF_PRIO UCX_TLS WITH_NVIDIA_PEERMEM

  - id: runtime-variables
    action: keep
    explanation: Settings of Python, PyTorch, CUDA and the compilers that build kernels at start-up.
    match: >
      ALLOW_JIT CUDA_MODULE_LOADING CUDA_SCALE_LAUNCH_QUEUES CUDA_VISIBLE_DEVICES FLASHINFER_DISABLE_VERSION_CHECK
      FLASHINFER_ROUTING_FORCE_BLOCK_PER_TOKEN FMHA_SM100_ALLOW_JIT MAX_JOBS MIMALLOC_ARENA_RESERVE
      MIMALLOC_PURGE_DELAY OMP_NUM_THREADS PYTHONHASHSEED PYTHONPATH PYTORCH_ALLOC_CONF PYTORCH_CUDA_ALLOC_CONF
      RUSTUP_TOOLCHAIN SAFETENSORS_FAST_GPU TILELANG_CLEANUP_TEMP_FILES TORCH_BLAS_PREFER_HIPBLASLT
      TORCH_CUDA_ARCH_LIST TORCH_DISTRIBUTED_DEFAULT_TIMEOUT TORCH_SYMMMEM TQDM_DISABLE

# A path that survives the rules is a finding, unless it is below one of these: they are in the image, or are routes.
portablePaths:
  [/app, /bin, /dev, /etc, /health, /lib, /metrics, /opt, /proc, /sgl-workspace, /sys, /tmp, /usr, /v1, /var]
