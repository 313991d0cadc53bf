pages:
  heron: { title: Heron (invented) }
  kestrel: { title: Kestrel (invented) }
