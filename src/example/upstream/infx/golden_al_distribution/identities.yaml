# Invented for the example: nothing here was ever run.
heron__mtp:
  select: { model_prefixes: [heron], method: mtp }
