methodsByModel:
  kestrel: { eagle: eagle3 }
