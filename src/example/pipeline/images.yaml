# Addresses of their own keep the invented replies out of what a real sync has cached.
registries:
  docker.io: { url: "https://registry.example" }
engines:
  sglang: { source: "https://source.example/sglang", releaseImages: [docker.io/lmsysorg/*] }
  vllm: { source: "https://source.example/vllm" }
