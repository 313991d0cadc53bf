engines:
  sglang:
    tiers:
      mooncake:
        donor: kestrel-fp4-gb200-dynamo-sglang-agentic
