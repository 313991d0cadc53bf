#!/usr/bin/env bash
# Invented for the example: nothing here was ever run.
wait_for_ready() { until curl -sf "$1"; do sleep 5; done; }
run_agentic_replay_and_write_outputs() { replay-traces --out "$1"; }
