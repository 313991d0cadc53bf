# The routers and KV tiers that are derived for each engine, beside the ones that a point was measured with.
#
#   title:       the tier's name in messages
#   donor:       the one lane that lends it to every model; otherwise a donor has the same model and hardware
#   flag:        an image has the tier if its engine's source knows this flag
#   since:       where that was not looked up: the first release and nightly that have it, read from the image's tag.
#                Without `since` every image has it. An image that some point measured the tier with always has it.
#   companions:  flags and variables that come from the donor too, unless the point sets them
#   conflicts:   flags that rule the tier out
#   renamed:     present flag: former flag. The one that the image knows is used.
engines:
  sglang:
    tiers:
      hicache:
        title: HiCache
        flag: --enable-hierarchical-cache
        companions: [--page-size, SGLANG_ENABLE_UNIFIED_RADIX_TREE, SGLANG_HICACHE_MAMBA_HOST_RATIO, RUSTUP_TOOLCHAIN]
        conflicts: &radix-conflicts [--disable-radix-cache, --enable-amd-monokernel]
      mooncake:
        title: Mooncake
        donor: dsv4-fp4-gb200-dynamo-sglang-agentic-disagg # pinned in upstream.yaml
        flag: --enable-unified-cache-external-linker
        since: { version: 0.5.20, nightly: 2026-09-08 }
        conflicts: *radix-conflicts
        renamed:
          --unified-cache-external-linker-config: --hicache-storage-backend-extra-config
    dynamo:
      vendors: [nvidia]
      # Other images get a line that installs Dynamo if it is missing.
      inImageSince: { version: 0.5.19, nightly: 2026-09-14 }

  # A connector is no flag, so `since` is a release that InferenceX has run each one with.
  vllm:
    tiers:
      vllm-simple:
        title: SimpleCPUOffloadConnector
        since: { version: 0.27.1 }
        companions: &connector-companions
          - --disable-hybrid-kv-cache-manager
          - --no-disable-hybrid-kv-cache-manager
          - --enable-prefix-caching
          - PYTHONHASHSEED
        conflicts: &connector-conflicts [--no-enable-prefix-caching]
      mooncake:
        title: Mooncake
        since: { version: 0.27.1 }
        companions: *connector-companions
        conflicts: *connector-conflicts
      lmcache:
        title: LMCache
        since: { version: 0.27.1 }
        companions: *connector-companions
        conflicts: *connector-conflicts
    dynamo:
      vendors: [nvidia]

# What each program calls the same tool-call and reasoning parsers. `models` resolves SGLang's `auto`.
# A parser that is not listed is left out of the derived command, with a note that says so.
parsers:
  deepseek-v4:
    models: [dsv4]
    names:
      dynamo: { tool: deepseek_v4, reasoning: deepseek_v4 }
      sglang: { tool: deepseekv4, reasoning: deepseek-v4 }
      vllm: { tool: deepseek_v4, reasoning: deepseek_v4 }
  deepseek-v4.1:
    models: [dsv41*]
    names:
      dynamo: { tool: deepseek_v41, reasoning: deepseek_v41 }
      sglang: { tool: deepseekv41, reasoning: deepseek-v41 }
      vllm: { tool: deepseek_v41, reasoning: deepseek_v41 }
  glm:
    models: [glm5*]
    names:
      dynamo: { tool: glm47, reasoning: glm45 }
      sglang: { tool: glm47, reasoning: glm45 }
      vllm: { tool: glm47, reasoning: glm45 }
  kimi-k3:
    models: [kimik3*]
    names:
      dynamo: { tool: kimi_k3, reasoning: kimi_k3 }
      sglang: { tool: kimi_k3, reasoning: kimi_k3 }
      vllm: { tool: kimi_k3, reasoning: kimi_k3 }
  minimax-m3:
    models: [minimaxm3*]
    names:
      dynamo: { tool: minimax_m3, reasoning: minimax_m3 }
      sglang: { tool: minimax-m3, reasoning: minimax-m3 }
      vllm: { tool: minimax_m3, reasoning: minimax_m3 }
  muse:
    models: [musespark*]
    names:
      dynamo: { tool: muse, reasoning: muse }
      sglang: { tool: muse, reasoning: muse }
  qwen3:
    models: [qwen3*]
    names:
      dynamo: { tool: qwen3_coder, reasoning: qwen3 }
      sglang: { tool: qwen3_coder, reasoning: qwen3 }
      vllm: { tool: qwen3_coder, reasoning: qwen3 }
