# Invented for the example: nothing here was ever run.
benchmark:
  type: custom
  command: replay-traces
