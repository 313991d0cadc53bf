# One page per `model-prefix`. A model that is not listed still gets a page, titled after its checkpoint.
pages:
  dsv4: { title: DeepSeek-V4 }
  dsv41flash: { title: DeepSeek-V4.1-Flash }
  glm5.2: { title: GLM-5.2 }
  glm5.3: { title: GLM-5.3 }
  glm5.3flash: { title: GLM-5.3-Flash }
  kimik3: { title: Kimi-K3 }
  kimik3.1: { title: Kimi-K3.1-Pro }
  minimaxm3: { title: MiniMax-M3 }
  minimaxm31flash: { title: MiniMax-M3.1-Flash }
  musespark: { title: Muse-Spark-Open }
  qwen3.5: { title: Qwen3.5 }
  qwen3.8next: { title: Qwen3.8-Flash-Next }

# Labels, in display order. Other hardware follows, in upper case.
hardware:
  gb300: GB300
  gb200: GB200
  b300: B300
  b200: B200
  h200: H200
  h100: H100
  mi355x: MI355X
  mi325x: MI325X
  mi300x: MI300X
