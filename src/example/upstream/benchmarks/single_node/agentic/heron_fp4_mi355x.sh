#!/usr/bin/env bash
# Invented for the example: nothing here was ever run.
set -eo pipefail
source "$(dirname "$0")/../../benchmark_lib.sh"

export SGLANG_USE_AITER=1
export AIPERF_HTTP_TCP_USER_TIMEOUT=900000

OFFLOAD=()
if [[ "$KV_OFFLOAD_BACKEND" == hicache ]]; then
  OFFLOAD=(--enable-hierarchical-cache --hicache-ratio 1.5)
fi

python3 -m sglang.launch_server --model-path "$MODEL_PATH" --served-model-name "$MODEL" \
  --host 0.0.0.0 --port "$PORT" --tp "$TP" --attention-backend aiter --mem-fraction-static 0.80 \
  --tool-call-parser qwen3_coder --reasoning-parser qwen3 \
  --max-running-requests $((2 * CONC)) --enable-metrics "${OFFLOAD[@]}" &

wait_for_ready "http://localhost:$PORT/health"
run_agentic_replay_and_write_outputs "$RESULT_DIR"
