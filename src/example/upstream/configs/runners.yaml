# Invented for the example: nothing here was ever run.
labels:
  cluster:mi355x-lab: [mi355x-lab_00]
clusters:
  gb300-lab: &four
    gpus-per-node: 4
    slurm:
      srt-slurm:
        fabric:
          rdma-devices: [mlx5_0, mlx5_1]
  gb200-lab: *four
  b300-lab: &eight
    gpus-per-node: 8
  b200-lab: *eight
  h200-lab: *eight
  mi355x-lab: *eight
