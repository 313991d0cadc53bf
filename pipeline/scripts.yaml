# How bash launch scripts are read. See docs/scripts.md.

# Functions of the benchmark harness, each with the shell text that runs in its place.
# `benchmark_starts` ends the evaluation: what runs by then is the launch.
harness:
  run_agentic_replay_and_write_outputs: benchmark_starts
  run_benchmark_serving: benchmark_starts
  build_replay_cmd: REPLAY_CMD=benchmark_starts
  install_agentic_deps: ""
  ensure_hf_cli: ""
  resolve_trace_source: ""
  select_available_server_port: ""
  start_gpu_monitor: ""
  stop_gpu_monitor: ""
  wait_for_amd_gpu_clean: ""
  wait_for_ready: ""
  wait_for_server_ready: ""
  run_eval: ""
  stop_background_process_tree: ""
  write_command: ""
  append_command: ""

# Side processes, by program or Python module, with the kind that the data files give them.
# Any other program that is started in the background is mirrored too, with the kind `service`.
services:
  mooncake_master: mooncake-master
  mooncake_client: mooncake-store
  mooncake.mooncake_store_service: mooncake-store
  lmcache: lmcache
  lmcache_server: lmcache
  lmcache.v1.multiprocess.server: lmcache
  etcd: etcd
  nats-server: nats
  nginx: nginx

# Programs that start an engine for the script. They stay in front of its command.
wrappers: [mpirun, numactl, taskset, torchrun, trtllm-llmapi-launch]

# Programs that only look at the host, or tidy it. Any other that runs before the launch is disclosed as a setup step.
readOnly:
  - amd-smi
  - chown
  - date
  - df
  - dmesg
  - du
  - free
  - hipconfig
  - hostname
  - ibstat
  - ibv_devices
  - ibv_devinfo
  - id
  - ip
  - ldd
  - lscpu
  - lsof
  - netstat
  - nm
  - nproc
  - nvcc
  - nvidia-smi
  - pgrep
  - pkill
  - ps
  - rocm-smi
  - rocminfo
  - ss
  - sync
  - uname
  - which
  - whoami

# Variables that shape a server when a cluster's launcher sets them. Its other variables are only inputs of the script.
launcherSettings:
  - AITER_*
  - ATOM_*
  - CUDA_*
  - HSA_*
  - MC_*
  - MORI_*
  - NCCL_*
  - NVSHMEM_*
  - OMP_*
  - PYTORCH_*
  - RCCL_*
  - SGLANG_*
  - SGL_*
  - TLLM_*
  - TORCH_*
  - TRTLLM_*
  - UCX_*
  - VLLM_*
