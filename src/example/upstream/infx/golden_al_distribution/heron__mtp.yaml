# Invented for the example: nothing here was ever run.
heron:
  thinking_on: { 2: 2.41, 3: 2.87 }
