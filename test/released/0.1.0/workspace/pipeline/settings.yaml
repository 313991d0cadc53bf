rules:
  - id: aiter
    action: disclose
    when: { hardware: mi355x }
    reason: invented
    note: The benchmark set SGLANG_USE_AITER.
    match: SGLANG_USE_AITER
  - !remove logging
