# Where the submissions come from.
repository: SemiAnalysisAI/InferenceX
branch: main
dashboardUrl: https://inferencex.semianalysis.com/api/v1

# The lanes that `sync`, `status` and the report are about. Each field is a list of patterns (`*` is any text), and an
# empty one means all. For SGLang on NVIDIA: `scope: { engine: [sglang], vendor: [nvidia] }`.
scope:
  engine: []
  vendor: []
  hardware: []
  page: []
  lane: []

# A sibling lane's run replaces a whole curve on the dashboard. `keep` shows the older lane at its own newest run,
# marked as superseded. `drop` takes it off its page.
superseded: keep

# A sync stops if it would lose more than this share of the points that upstream still has.
massDropShare: 0.25

# `sync --discover` overlays the open, non-draft pull requests that carry one of these labels (`*` is any text).
# Write a pull request as 4673, "#4673" or its URL.
discover:
  labels: ["*sweep-enabled", "full-sweep*"]
  include: [] # overlaid even as drafts or without a label
  exclude: [] # never discovered

# Lanes that main no longer has, by key. Other lanes copy the KV tier of a `donor`; a `frozen` lane is also shown on its page.
pinnedLanes:
  dsv4-fp4-gb200-dynamo-sglang-agentic-disagg:
    use: donor
    commit: d9185455e166dfd034dcdfaf9608bd8335618b54
    run: 37656460117
    pr: 3701
