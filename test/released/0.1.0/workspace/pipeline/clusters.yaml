facts:
  - id: gb200-nvls
    when: { hardware: gb200, source: recipe }
    env: { NCCL_NVLS_ENABLE: "0" }
    setup: [{ command: ulimit -l unlimited, reason: Invented. }]
