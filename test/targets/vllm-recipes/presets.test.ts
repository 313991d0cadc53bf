import { describe, expect, it } from "vitest";
import { presetsOfLane } from "../../../src/targets/vllm-recipes/presets/presets.ts";
import { aLaunch, aProcess } from "../../support/builders.ts";
import { aRecipe, B300, GB300, laneOf, point, pointOf, worker } from "./fixtures.ts";

const exported = (points, recipe = {}, gpu = B300, unmeasured = true) =>
  presetsOfLane(laneOf(points), aRecipe(recipe), gpu, { repoUrl: "https://example.test/bench", unmeasured });
const presetOf = (...args) => exported(...args).presets[0].preset;
const base = (...base_args) => ({ model: { model_id: "acme/Heron-FP4", base_args } });
const JOINED = "--nnodes 2 --node-rank $NODE_RANK --master-addr $AGG_HEAD_IP";
const RANKS =
  "--data-parallel-start-rank $LOCAL_START_RANK --data-parallel-address $AGG_HEAD_IP --data-parallel-hybrid-lb";

describe("a preset", () => {
  it("holds what its points share, and each point the rest", () => {
    const preset = presetOf(
      [point(8, "--a 1 --b 2"), point(4, "--a 1 --b 3", { concs: [2, 4] })],
      base("--trust-remote-code", "--old", "1"),
    );
    expect(preset).toMatchObject({ tp: 4, args: ["--a", "1"], remove_args: ["--old"], image: "vllm/vllm-openai:v1" });
    expect(Object.entries(preset.points)).toEqual([
      ["c2", { label: "2", concurrency: 2, args: ["--b", "3"] }],
      ["c4", { label: "4", concurrency: 4, args: ["--b", "3"] }],
      ["c8", { label: "8", concurrency: 8, args: ["--b", "2"] }],
    ]);
  });

  it("tells apart points of one concurrency", () => {
    const { points } = presetOf([point(4), point(4, "--a", { launch: { kv: "lmcache" } })]);
    expect(Object.entries(points).map(([id, { label }]) => [id, label])).toEqual([
      ["c4", "4"],
      ["c4_lmcache_offload", "4 (LMCache offload)"],
    ]);
  });

  it.each([
    ["single_node_tep", "--tensor-parallel-size 4 --enable-expert-parallel", 1],
    ["single_node_dep", "--data-parallel-size 2 --enable-expert-parallel", 1],
    ["multi_node_tp", `--tensor-parallel-size 16 ${JOINED}`, 2],
    ["multi_node_tp_pp", `--tensor-parallel-size 8 --pipeline-parallel-size 2 ${JOINED}`, 2],
    ["multi_node_dep", `--data-parallel-size 16 --data-parallel-size-local 8 --enable-expert-parallel ${RANKS}`, 2],
  ])("takes the strategy %s and leaves addresses and ranks to the builder", (strategy, flags, nodes) => {
    const preset = presetOf([pointOf([worker(flags, { nodes })])]);
    expect([preset.strategy, preset.select.nodes ?? 1, preset.remove_args]).toEqual([strategy, nodes, undefined]);
    expect(String(preset.args)).not.toContain("$");
  });

  it("falls back on a strategy that the recipe offers", () => {
    const preset = presetOf([pointOf([worker("--data-parallel-size 2")])], {
      compatible_strategies: ["single_node_tp"],
    });
    expect(preset).toMatchObject({ args: ["--data-parallel-size", "2"], remove_args: ["--tensor-parallel-size"] });
  });

  it("turns on the features that the lane uses, and edits their JSON", () => {
    const spec = (method) => ({ args: ["--speculative-config", `{"method":"${method}","n":1,"extra":true}`] });
    const features = {
      spec: { modes: { mtp: spec("mtp"), eagle: spec("eagle") } },
      reasoning: { args: ["--parser", "other"] },
      text: { args: ["--text"] },
      gated: { args: ["--text"], hardware: { "arch:sm103": "unsupported" } },
    };
    expect(
      presetOf([point(4, '--speculative-config {"method":"eagle","n":3} --parser ours --text')], { features }),
    ).toMatchObject({
      select: { features: { spec: "eagle", reasoning: false, text: true, gated: false } },
      args: ["--trust-remote-code", "--parser", "ours"],
      json_args: { "--speculative-config": { n: 3, extra: null } },
    });
  });

  it("restates JSON that an edit would respell", () => {
    const preset = presetOf(
      [point(4, '--c {"long-enough-to-edit":"yes","t":30.0}')],
      base("--c", '{"long-enough-to-edit":"yes"}'),
    );
    expect(preset.args).toContain('{"long-enough-to-edit":"yes","t":30.0}');
  });

  it("keeps the worker's port only for a router that the builder does not show", () => {
    const router = aProcess({ cmd: "vllm-router", args: [["--worker-urls", "http://127.0.0.1:30000"]] });
    const preset = presetOf([pointOf([worker("--port 30000"), router])]);
    expect(preset.args).toEqual(["--port", "30000"]);
    expect(preset.runbook).toContain("--worker-urls http://127.0.0.1:30000");
    expect(presetOf([point(4)]).args).not.toContain("--port");
  });

  it("discloses a variable that it cannot unset", () => {
    const [{ preset, differences }] = exported([point(4)], {
      hardware_overrides: { nvidia: { extra_env: { FAST: 1 } } },
    }).presets;
    expect(differences).toEqual([expect.stringContaining("adds `FAST=1`")]);
    expect(preset.runbook).toContain("adds `FAST=1`");
  });

  it("leaves out what no run measured, unless asked", () => {
    const variants = [aLaunch({ router: "vllm", processes: [worker("--a")] })];
    const derived = point(16, "", { launch: { router: "dynamo" }, variants });
    const { presets, omitted } = exported(
      [point(4), point(8, "", { status: "in-progress" }), derived],
      {},
      B300,
      false,
    );
    expect(Object.keys(presets[0].preset.points)).toEqual(["c4"]);
    expect(omitted.map(({ reason }) => reason.includes("Pass --unmeasured"))).toEqual([true, true]);
  });

  it("tells apart points that differ only in their speculation", () => {
    const { points } = presetOf([point(4, "--a", { detail: "MTP 1" }), point(4, "--b", { detail: "MTP 3" })]);
    expect(Object.values(points).map(({ label }) => label)).toEqual(["4 (MTP 1)", "4 (MTP 3)"]);
  });

  it("describes services in its runbook, without a launch command", () => {
    const server = (port) =>
      aProcess({
        kind: "lmcache",
        cmd: "lmcache server",
        args: [
          ["--size", "9"],
          ["--port", port],
        ],
        env: {},
      });
    const files = [
      { name: "store.json", content: '{\n "master": "$MOONCAKE_MASTER_IP"\n}' },
      { name: "nginx.conf", content: "line\n".repeat(9) },
    ];
    const { runbook } = presetOf([pointOf([worker("--a"), server("1"), server("2")], { launch: { files } })]);
    expect(runbook).toContain("2 × lmcache, with `--size 9`, one each with `--port 1`, `--port 2`.");
    expect(runbook).toContain('`store.json` holds `{"master":"$MOONCAKE_MASTER_IP"}`');
    expect(runbook).toContain("`$MOONCAKE_MASTER_IP` is the IP address");
    expect(runbook).toContain("prints the file `nginx.conf`");
    expect(runbook).not.toMatch(/```|vllm serve|lmcache server/);
  });

  it("never presents a point in progress as measured", () => {
    const preset = presetOf([point(4), point(8, "", { status: "in-progress" })]);
    expect(preset.points.c8).toMatchObject({
      label: "8 (not measured)",
      description: "In progress — not yet measured",
    });
    expect(preset.description).toContain("not yet measured");
    expect(preset.runbook.match(/Concurrency 8: .*/)[0]).toMatch(/^[^[]*In progress(?!.*actions\/runs)/);
  });

  it("stands a derived `vllm serve` in for an aggregated Dynamo worker, and says so", () => {
    const variants = [aLaunch({ router: "vllm", processes: [worker("--a")] })];
    const preset = presetOf([
      pointOf([worker("--a", { cmd: "python3 -m dynamo.vllm" })], { launch: { router: "dynamo" }, variants }),
    ]);
    expect(preset.points.c4).toMatchObject({ label: "4 (derived)", description: "Derived — not run" });
  });
});

describe("a KV tier", () => {
  const transfer = (name, extra) =>
    `--kv-transfer-config {"kv_connector":"${name}","kv_role":"kv_both","kv_connector_extra_config":${extra}}`;
  const SIMPLE = transfer("SimpleCPUOffloadConnector", '{"cpu_bytes_to_use":9,"lazy_offload":false}');
  const NATIVE = transfer("OffloadingConnector", '{"cpu_bytes_to_use":9}');
  const STORE = transfer("MooncakeStoreConnector", '{"load_async":true}');
  const env = { MOONCAKE_CONFIG_PATH: "store.json", PYTHONHASHSEED: "42" };

  it("is selected and edited at the points that use it", () => {
    const { select, points } = presetOf([point(4), point(8, SIMPLE)]);
    expect([select.kv_offload, points.c4.select]).toEqual([false, undefined]);
    expect(points.c8).toEqual({
      label: "8",
      concurrency: 8,
      select: { kv_offload: "simple" },
      json_args: {
        "--kv-transfer-config": { kv_connector_extra_config: { cpu_bytes_to_use: 9, cpu_bytes_to_use_per_rank: null } },
      },
    });
  });

  it.each([
    ["offloading_cpu", [worker(NATIVE)], { kv_offload_support: { offloading_cpu: "verified" } }],
    ["lmcache", [worker(transfer("LMCacheMPConnector", '{"lmcache.mp.port":1}'))], {}],
    ["kv_store_distributed_mooncake", [worker(STORE, { env })], {}],
    ["kv_store_centralized_mooncake", [worker(STORE, { env }), aProcess({ kind: "mooncake-store" })], {}],
  ])("selects %s", (id, processes, recipe) => {
    const { select, args, runbook } = presetOf([pointOf(processes)], recipe);
    expect([select.kv_offload, args]).toEqual([id, undefined]);
    expect(runbook.includes("The builder shows its own")).toBe(id !== "offloading_cpu");
  });

  it.each([
    ["the recipe opts out", SIMPLE, { kv_offload_support: { simple: "unsupported" } }],
    ["the recipe has not opted in", NATIVE, {}],
    ["the builder would add a variable", STORE, {}],
    ["an edit would respell a float", transfer("LMCacheMPConnector", '{"timeout":30.0}'), {}],
  ])("stays a flag where %s", (_, flag, recipe) => {
    expect(presetOf([pointOf([worker(flag)])], recipe)).toMatchObject({
      select: { kv_offload: false },
      args: flag.split(" "),
    });
  });
});

describe("a disaggregated preset", () => {
  const NIXL = '--kv-transfer-config {"kv_connector":"NixlConnector"}';
  const pool = (role, flags, overrides) =>
    worker(`--model acme/Heron-FP4 --disaggregation-mode ${role} ${flags}`, {
      cmd: "python3 -m dynamo.vllm",
      role,
      ...overrides,
    });
  const dep = (local) => `--data-parallel-size 8 --data-parallel-size-local ${local} --enable-expert-parallel ${RANKS}`;
  const points = (decode = dep(4), connector = NIXL) => [
    pointOf(
      [
        pool("prefill", `${connector} --tensor-parallel-size 4 --seqs 8`, { count: 2 }),
        pool("decode", `${connector} ${decode} --seqs 8`, { nodes: 2 }),
      ],
      { launch: { router: "dynamo" } },
    ),
  ];

  it("labels points of one concurrency by their pools", () => {
    const twins = ["DEP4", "DEP8 (2 nodes)"].map((pool) => ({
      ...points()[0],
      deployment: `Disagg 2P1D · prefill TP4 · decode ${pool}`,
    }));
    expect(Object.values(presetOf(twins, {}, GB300).points).map(({ label }) => label.replace(/^\d+ /, ""))).toEqual([
      "(TP4 prefill, DEP4 decode)",
      "(TP4 prefill, DEP8 decode)",
    ]);
  });

  it("sizes the pools, and states once what they share", () => {
    const preset = presetOf(points(), {}, GB300);
    expect(preset).toMatchObject({
      strategy: "pd_cluster",
      select: { pd_router: "dynamo", pd_connector: "nixl" },
      args: [...NIXL.split(" "), "--seqs", "8"],
    });
    expect(preset.roles).toEqual({
      prefill: { nodes: 1, parallelism: "tp" },
      decode: { nodes: 2, parallelism: "dep", remove_args: ["--compilation-config", "--data-parallel-rpc-port"] },
    });
    expect(preset.runbook).toContain("2 prefill workers and 1 decode worker");
  });

  const native = (config) => [
    pointOf(["prefill", "decode"].map((role) => worker(`--kv-transfer-config ${config}`, { role }))),
  ];

  it("selects Mooncake's transfer", () => {
    expect(presetOf(native('{"kv_connector":"MooncakeConnector"}')).select.pd_connector).toBe("mooncake");
  });

  it("selects MoRI-IO, and registers its workers with the builder's router", () => {
    const config = (ip, port) =>
      `{"kv_connector":"MoRIIOConnector","kv_connector_extra_config":{"proxy_ip":${ip},"http_port":${port},"qp":4}}`;
    expect(presetOf(native(config('"10.0.0.1"', 30000)), {}, { ...B300, brand: "amd" })).toMatchObject({
      select: { pd_connector: "moriio" },
      args: ["--kv-transfer-config", config('"$ROUTER_HOST"', '"{port}"')],
    });
  });

  it("states by role what the recipe's own role would override", () => {
    const decode = { hardware_overrides: { gb300: { extra_args: ["--seqs", "40"] } } };
    expect(presetOf(points(), { strategy_overrides: { pd_cluster: { decode } } }, GB300).roles.decode.args).toContain(
      "--seqs",
    );
  });

  it.each([
    ["numbers the data-parallel ranks", points(dep(2)), {}],
    [
      "cannot start a worker as `vllm-rs",
      [pointOf([pool("prefill", "", { cmd: "vllm-rs serve" })], { launch: { router: "dynamo" } })],
      {},
    ],
    ["NIXL", points(dep(4), "--kv-transfer-config {}"), {}],
    ["does not offer MoRIIOConnector on gb300", native('{"kv_connector":"MoRIIOConnector"}'), {}],
    ["behind the router dynamo", points(dep(4), '--kv-transfer-config {"kv_connector":"MooncakeConnector"}'), {}],
    ["no decode pool", points(), { strategy_overrides: { pd_cluster: { pool_modes: ["tp"] } } }],
    ["no prefill pool", points(), { strategy_min_gpus: 8 }],
  ])("is refused: %s", (reason, given, recipe) => {
    expect(exported(given, recipe, GB300).omitted[0].reason).toContain(reason);
  });
});

it.each([
  ["cannot remove the recipe's -O3", point(4), base("-O3")],
  ["does not offer acme/Heron-FP4 on b300", point(4), { meta: { hardware: { b300: "unsupported" } } }],
  ["does not offer single_node_tp", point(4), { compatible_strategies: ["pd_cluster"] }],
  [
    "drop or change --decode-context-parallel-size",
    point(4, "--decode-context-parallel-size 2"),
    { decode_context_parallel: { sizes: [4] } },
  ],
  ["drop or change --empty", pointOf([worker([["--empty", ""]])]), {}],
  ["value of --rank", point(4, "--rank $NODE_RANK"), {}],
  ["value of --home", point(4, "--home $HOME"), {}],
  ["value of --list", point(4, "--list a b;c"), {}],
  ["value of NAME", pointOf([worker("", { env: { NAME: "$(id)" } })]), {}],
  ["value of the image", point(4, "", { image: "a b" }), {}],
  ["cannot start a worker as", pointOf([worker("", { cmd: "numactl vllm serve acme/Heron-FP4" })]), {}],
  ["no aggregated Dynamo worker", point(4, "", { launch: { router: "dynamo" } }), {}],
])("refuses a point: %s", (reason, given, recipe) => {
  expect(exported([given], recipe)).toMatchObject({
    presets: [],
    omitted: [{ reason: expect.stringContaining(reason) }],
  });
});
