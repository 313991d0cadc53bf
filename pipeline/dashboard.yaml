# How the dashboard names what the master config names. A name that is not listed stays as it is, in lower case.
aliases:
  models: { gptoss: gptoss120b, dsv4pro: dsv4, kimik2.7: kimik2.7-code }
  hardware: { vrnvl72: vr200 }
  frameworks:
    dynamo-trtllm: dynamo-trt
    trtllm: trt
    sglang-disagg: mori-sglang
    atom-disagg: mooncake-atom
  precisions: { nvfp4: fp4, mxfp4: fp4 }

# The `model=` parameter for each model. Used only where the dashboard's own table is down or lacks the model.
displayNames:
  dsv4: DeepSeek-V4-Pro
  dsv41flash: DeepSeek-V4.1-Flash
  glm5.2: GLM-5.2
  glm5.3: GLM-5.2
  glm5.3flash: GLM-5.3-Flash
  kimik3: Kimi-K3
  kimik3.1: Kimi-K3.1-Pro
  minimaxm3: MiniMax-M3
  minimaxm31flash: MiniMax-M3.1-Flash
  musespark: Muse-Spark-Open
  qwen3.5: Qwen-3.5-397B-A17B
  qwen3.8next: Qwen3.8-Flash-Next

# The metrics kept with each measured point. Throughputs are tokens/s, *_intvty is tokens/s/user, the rest are seconds.
metrics:
  - tput_per_gpu
  - input_tput_per_gpu
  - output_tput_per_gpu
  - median_intvty
  - p90_intvty
  - median_ttft
  - p90_ttft
  - median_e2el
  - p90_e2el
