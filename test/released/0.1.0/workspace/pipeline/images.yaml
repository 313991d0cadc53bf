registries:
  docker.io: { url: "https://registry.example" }
engines:
  sglang: { source: "https://source.example/sglang", releaseImages: [docker.io/lmsysorg/*] }
  vllm: { source: "https://source.example/vllm" }
realRun:
  inherited: [HERON_HOME]
