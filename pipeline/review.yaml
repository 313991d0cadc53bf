# What InferenceX's reviewers hold a submission to, from its PR_REVIEW_CHECKLIST.md and the prompt of its sign-off
# verifier. `lint` reads all of it; a sync reads `kvBackends`.

# The day on which a rule entered the checklist, by its finding's code. A rule that is not listed always applies.
since:
  image-not-upstream: 2026-07-03
  engine-order: 2026-07-03
  acceptance-missing: 2026-07-10
  acceptance-forced: 2026-07-10
  patch-waiver: 2026-07-10
  # It applied by this day, and may have started earlier.
  stream-interval: 2026-11-10

# Variables that no worker may turn on.
prohibitedVariables:
  # The day is inferred from the numbers of the pull requests around the rule.
  SGLANG_NVFP4_CKPT_FP8_NEXTN_MOE: { since: 2026-09-20, reason: it lowers the precision of the draft }

# Settings that may lower the draft's precision, or may only restate its default. A person has to tell.
# `--flag.field` is a field of a flag's JSON. A draft may have the same KV cache type as its target.
draftPrecisionLeads:
  --speculative-draft-model-quantization: {}
  --speculative-draft-kv-cache-dtype: { allowedIfEqualTo: --kv-cache-dtype }
  --speculative-config.quantization: {}
  --speculative-config.kv_cache_dtype: { allowedIfEqualTo: --kv-cache-dtype }
  --online-quant-config: {}
  SGLANG_GLM_NEXTN_MOE_PTPC: {}

# In tokens, for AgentX. The limit has also been 20.
maxStreamInterval: 60

# The fields of a recipe that the binder writes, and refuses in a fragment.
boundFields:
  [model.path, model.container, model.precision, identity.model.repo, identity.container.image, benchmark.concurrencies]

# The images that a framework must use. `*` is any text.
upstreamImages:
  vllm: [vllm/*]
  sglang: [lmsysorg/*]

# Newer hardware may use a vendor's image, and a vendor's engine first.
establishedHardware: [h100, h200, b200, b300, gb200, gb300, mi300x, mi325x, mi355x]

# A model needs a key of one of these before it gets one of another framework on the same hardware.
openFrameworks: ["*vllm*", "*sglang*"]

# The KV tiers that each name of `kv-offload-backend` may stand for. Another name is not judged.
kvBackends:
  hicache: [hicache]
  mooncake: [mooncake]
  lmcache: [lmcache]
  vllm-simple: [vllm-simple]
  native: [host-cache, vllm-native, vllm-simple]

# The Python packages whose version a router's or a KV backend's label states. Dynamo's is read from the recipe.
componentPackages:
  vllm-router: [vllm-router]
  sglang-router: [sglang-router]
  mooncake: [mooncake-transfer-engine*]
  lmcache: [lmcache]

# To install one of these from a URL, a wheel file or a checkout is to patch the serving stack.
servingPackages: [vllm, sglang, sgl-kernel, tensorrt-llm, atom, aiter, flashinfer, deep-ep, deepep, nvshmem]
