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
