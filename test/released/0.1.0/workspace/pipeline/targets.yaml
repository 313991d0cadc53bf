sglang-cookbook:
  include: { vendor: [amd] }
  files: { heron: example-labs/heron.jsx }
