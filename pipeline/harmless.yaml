# Keys of an srt-slurm recipe that leave every serving command as it is, each with the reason. Any other key that is not
# modelled skips its lane, and the skip gives the line to add here. Read what srt-slurm does with the key first.
#
# `*` stands for any role or service. An engine's settings are `engine.NAME`, also where a role has its own engine.
# Listing a key that is modelled changes nothing.

name: Names the Slurm job.
slurm: Concerns Slurm only.
sbatch_directives: Concerns Slurm only.
srun_options: Concerns Slurm only.
resources.het_jobs: Concerns Slurm only.
roles.*.srun_options: Concerns Slurm only.
services.*.srun_options: Concerns Slurm only.
services.*.cpus_per_task: Concerns Slurm only.
services.*.cpu_bind: Concerns Slurm only.

roles.*.critical: Decides whether the job ends with the process.
services.*.critical: Decides whether the job ends with the process.
services.*.readiness: Tells the launcher what to wait for.
dynamo.sidecar_startup_timeout: Tells the launcher how long to wait.
dynamo.sidecar_port: Commands get ports of their own.
dynamo.sidecar_context_length: Only TensorRT-LLM's sidecar takes it, and that is refused.

telemetry: Measures the run.
services.*.metrics: Measures the run.
output: Says where results go.
reporting: Says where results go.
enable_config_dump: Records the settings in the run's logs.
post_eval: Runs after the benchmark.
