pages:
  heron: { title: Heron (invented) }
  kestrel: { title: Kestrel (invented) }
hardware:
  h100: !remove
