# InferenceX forces a "golden" acceptance length on speculative decoding while it measures throughput.
# For recipes of schema 2 its launcher looks the length up in golden_al_distribution/. This file says how,
# so that the length can be disclosed beside the command.

# The table of a curve that AgentX runs use.
thinkingMode: thinking_on

# An engine's name for a method, and the name that the curves use.
methods:
  eagle: mtp
  nextn: mtp

# Exceptions to `methods`, by model prefix.
methodsByModel:
  minimaxm3: { eagle: eagle3, nextn: eagle3 }
  dsv41flash: { mtp: dspark } # TileRT turns on either kind of draft with --with-mtp

# Where upstream has an identities.yaml, that file chooses the curve. Before it, the curve was
# <model prefix>_<method>.yaml, except for these. The entry with the most matching fields wins.
curves:
  dsv4-pro-0813-dspark: { model_prefixes: [dsv4, dsv4dspark, dsv4dsparkprob], method: dspark }
  minimaxm3_eagle3_gqa: { model_prefixes: [minimaxm3], method: eagle3, draft_family: gqa }
  kimik3_dspark_probabilistic_sample_method_block_rejection_sample_method:
    { model_prefixes: [kimik3], method: dspark, draft_sample: probabilistic }
  kimik3.1_dspark_probabilistic_sample_method_block_rejection_sample_method:
    { model_prefixes: [kimik3.1], method: dspark, draft_sample: probabilistic }
