#!/usr/bin/env bash
# Invented for the example: nothing here was ever run.
export MODEL_PATH="/lustre/models/${MODEL##*/}"
srun --container-image="$IMAGE" --container-mounts="$GITHUB_WORKSPACE:/workspace" --container-workdir=/workspace \
  --export=ALL,PORT=8888 bash "benchmarks/single_node/agentic/${MODEL_PREFIX}_${PRECISION}_mi355x.sh"
