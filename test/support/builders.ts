// Small invented values of the data model. Each builder takes overrides.
export const COMMIT = "1".repeat(40);

export function aProcess(overrides = {}) {
  return {
    kind: "router",
    count: 1,
    cmd: "python3 -m sglang_router.launch_router",
    args: [],
    env: {},
    removed: [],
    ...overrides,
  };
}

export function aWorker(overrides = {}) {
  const args = [
    ["--model-path", "acme/Heron-FP4"],
    ["--host", "0.0.0.0"],
    ["--port", "30000"],
    ["--tensor-parallel-size", "4"],
  ];
  return aProcess({
    kind: "worker",
    role: "agg",
    nodes: 1,
    gpus: 4,
    cmd: "python3 -m sglang.launch_server",
    args,
    ...overrides,
  });
}

export function aLaunch(overrides = {}) {
  return {
    router: "sglang",
    kv: "none",
    processes: [aWorker()],
    files: [],
    install: [],
    setup: [],
    notes: [],
    ...overrides,
  };
}

export function aProvenance(overrides = {}) {
  const run = { commit: COMMIT, run: "9001", attempt: 1, pr: 101, date: "2026-11-02" };
  return { ...run, recipe: "recipes/heron.yaml", masterConfig: "configs/nvidia-master.yaml", row: 0, ...overrides };
}

export function aPoint(overrides = {}) {
  return {
    deploymentId: "heron-b300-sglang#0",
    deployment: "Agg TP4",
    detail: "no spec",
    concs: [4],
    gpus: 4,
    checkpoint: "acme/Heron-FP4",
    image: "lmsysorg/sglang:v0.5.22",
    status: "verified",
    provenance: aProvenance(),
    declared: { agg: { workers: 1, tp: 4, ep: 1, dpAttention: false, pp: 1, dcp: 1, pcp: 1 } },
    measurements: [],
    launch: aLaunch(),
    variants: [],
    unavailable: [],
    ...overrides,
  };
}

export function aLane(overrides = {}) {
  const kind = { engine: "sglang", framework: "sglang", precision: "fp4", hardware: "b300", vendor: "nvidia" };
  return { key: "heron-b300-sglang", modelPrefix: "heron", ...kind, points: [aPoint()], ...overrides };
}

export function aPage(overrides = {}) {
  return { id: "heron", title: "Heron", lanes: [aLane()], ...overrides };
}

export function anOutput(overrides = {}) {
  const hardware = [{ id: "b300", label: "B300" }];
  return {
    repoUrl: "https://github.com/acme/bench",
    pin: COMMIT,
    hardware,
    images: [],
    pages: [aPage()],
    ...overrides,
  };
}
