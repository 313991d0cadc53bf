# What InferenceX's clusters add to a launch, although no recipe or script shows it.
#
#   when:   the lanes that it applies to, as in settings.yaml
#   env:    variables for every worker; the submission's own value wins
#   setup:  commands that ran before the launch
facts:
  - id: blackwell-nccl-cumem
    when: { hardware: [gb300, gb200, b300, b200], source: recipe }
    env: { NCCL_CUMEM_ENABLE: "1" }
    explanation: >
      The hosts set it, and no upstream file does. The SGLang cookbook found it in worker logs on GB300 and B200, and
      publishes it for GB200 and B300 as well.

  - id: gb200-torchao
    when: { hardware: gb200, framework: dynamo-sglang, source: recipe }
    setup:
      - command: pip install torchao
        reason: The GB200 launcher installs it in every container of a dynamo-sglang lane.
