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
