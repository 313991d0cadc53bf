# What `export` writes, by target. A filter lists patterns (`*` is any text) under engine, vendor, hardware, page
# or lane. A lane is exported if it matches every field of `include` and no field of `exclude`.
sglang-cookbook:
  include: { engine: [sglang], vendor: [nvidia] }
  exclude: {}
  # Data files by page, below docs/src/snippets/agentx/. Another page is named after its checkpoint and title.
  files:
    dsv4: deepseek-ai/deepseek-v4.jsx
    dsv41flash: deepseek-ai/deepseek-v4_1.jsx
    glm5.2: zai-org/glm-5.2.jsx
    glm5.3: zai-org/glm-5.3.jsx
    kimik3.1: moonshotai/kimi-k3.1-pro.jsx
    minimaxm31flash: MiniMaxAI/minimax-m3.1.jsx
    musespark: meta-models/muse-spark-open.jsx
    qwen3.5: Qwen/qwen3.5.jsx
    qwen3.8next: Qwen/qwen3.8-flash-next.jsx
  # By a note's code: false drops it, true shows one that is meant for maintainers, and a text replaces it. In that
  # text, {text} is the note's own. For example: { model-revision: false, image: "{text} Any recent one will do." }
  notes:
    # The component calls every forced acceptance length the golden one.
    acceptance-wrong: true
  # The differences from the previous generator's files that `diff` sets apart, and that --exit-code ignores.
  # An entry has an id and a reason. Every other field that it gives must match (`*` is any text):
  #
  #   lane:             an entry that gives nothing else accepts all of that lane's differences
  #   kind, name:       as in `diff --json`
  #   process:          such as nginx, or prefill worker
  #   variant:          derived command sets, as router/kv; the entry then accepts nothing in a submitted one
  #   change:           added, removed or changed, from the published file to ours
  #   published, ours:  the value on that side
  differences:
    - id: parsers
      reason: A derived router gets the tool-call and reasoning parsers under its own flags.
      kind: flag
      name: [--tool-call-parser, --reasoning-parser, --dyn-tool-call-parser, --dyn-reasoning-parser]
      variant: "*"
      change: added
    - id: native-parsers
      reason: Under a derived Dynamo router, Dynamo's parser flags take the place of SGLang's.
      kind: flag
      name: [--tool-call-parser, --reasoning-parser]
      variant: dynamo/*
      change: removed
    - id: hicache-companions
      reason: Derived HiCache brings the flags that its donor sets only with HiCache.
      kind: flag
      name: --page-size
      variant: "*/hicache"
      change: added
    - id: speculation
      reason: The detail names the speculation of any worker, not only that of the first.
      kind: provenance
      name: detail
      published: no spec*
    - id: nginx-command
      reason: nginx gets -p, and a line that fills in the placeholders of its config file.
      name: [-p, preamble]
      process: nginx
    - id: nginx-config
      reason: nginx.conf is shorter.
      kind: file
      name: nginx.conf
    - id: launcher-files
      reason: A config file that comes with srt-slurm is linked in a note, not copied.
      kind: file
      name: deepep_config.json
      change: removed
    - id: policy-flag
      reason: Dynamo's router policy file has another name.
      name: --router-policy-config
      published: router_policy_config.yaml
      ours: router_policy.yaml
    - id: policy-file
      reason: Dynamo's router policy file has another name, so its content is not compared.
      kind: file
      name: [router_policy_config.yaml, router_policy.yaml]
      change: [added, removed]
    - id: mooncake-master-variables
      reason: The Mooncake master has no etcd or NATS variables.
      name: [ETCD_ENDPOINTS, NATS_SERVER]
      process: mooncake-master
      change: removed
    - id: mooncake-master-switch
      reason: The Mooncake master has --enable_http_metadata_server in another spelling, with the same meaning.
      name: --enable_http_metadata_server*
      process: mooncake-master
    - id: shared-nodes
      reason: Workers that share a node pick their GPUs and ports with other shell lines.
      name: preamble
      published: "*LOCAL_WORKER_RANK*"
      ours: "*LOCAL_WORKER_RANK*"
    - id: dynamo-unknown
      reason: Where it is not known that an image bundles Dynamo, the page says how to find out.
      name: install
      variant: dynamo/*
      ours: "# *"
    - id: dynamo-build
      reason: A source build of Dynamo is given as commands, not as a note that names its commit.
      name: install
      published: "# *"
      ours: "*git clone*"
    - id: tooltips
      reason: The reason why a KV tier is not available has other words.
      name: unavailable because
      change: changed

vllm-recipes:
  include: { engine: [vllm] }
  exclude: {}
  # Recipe files by page, below models/. Only needed where several recipes serve one checkpoint.
  files: {}
  # One node of each GPU, as in taxonomy.yaml of vllm-project/recipes. The baseline command depends on these, and a
  # lane on other hardware is refused.
  profiles:
    h100: { brand: nvidia, generation: hopper, arch: sm90, gpus: 8, vramGb: 640 }
    h200: { brand: nvidia, generation: hopper, arch: sm90, gpus: 8, vramGb: 1128 }
    b200: { brand: nvidia, generation: blackwell, arch: sm100, gpus: 8, vramGb: 1440 }
    b300: { brand: nvidia, generation: blackwell, arch: sm103, gpus: 8, vramGb: 2144 }
    gb200: { brand: nvidia, generation: blackwell, arch: sm100, gpus: 4, vramGb: 768 }
    gb300: { brand: nvidia, generation: blackwell, arch: sm103, gpus: 4, vramGb: 1152 }
    mi300x: { brand: amd, generation: amd, arch: gfx942, gpus: 8, vramGb: 1536 }
    mi325x: { brand: amd, generation: amd, arch: gfx942, gpus: 8, vramGb: 2048 }
    mi355x: { brand: amd, generation: amd, arch: gfx950, gpus: 8, vramGb: 2304 }
