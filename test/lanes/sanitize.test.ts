import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { sanitize } from "../../src/lanes/sanitize.ts";
import { engineById } from "../../src/launch/engines/index.ts";
import { LaneError } from "../../src/model/errors.ts";
import { loadPipeline } from "../../src/workspace/pipeline.ts";
import { aLaunch, aProcess, aWorker } from "../support/builders.ts";

// All lanes and launches here are invented.
const defaults = loadPipeline();
const HERON = {
  key: "heron-h200",
  checkpoint: "acme/heron",
  modelPrefix: "heron",
  framework: "sglang",
  hardware: "h200",
  runner: "cluster:a",
};

function run(launch, { lane = {}, engine = "sglang", kind = "recipe", rules = [] } = {}) {
  const pipeline = { ...defaults, settings: { ...defaults.settings, rules: [...rules, ...defaults.settings.rules] } };
  const point = { row: 0, concs: [1], source: { kind, path: "x" }, launch: aLaunch(launch) };
  return sanitize(point, { ...HERON, ...lane }, engineById(engine), rules.length > 0 ? pipeline : defaults);
}

function runWorker(worker, options) {
  const result = run({ processes: [aWorker({ args: [], ...worker })] }, options);
  return { ...result, worker: result.launch.processes[0] };
}

describe("rules", () => {
  it("removes with a reason, on any process, and keeps the rest as written", () => {
    const settings = {
      args: [
        ["--log_level", "info"],
        ["--tp", "4"],
      ],
      env: { CONC: "4", NCCL_TIMEOUT: "0.80" },
    };
    const { launch, rulesUsed } = run({ processes: [aWorker(settings), aProcess(settings)] });
    for (const process of launch.processes) {
      expect([process.args, process.env]).toEqual([[["--tp", "4"]], { NCCL_TIMEOUT: "0.80" }]);
      expect(process.removed).toEqual([
        { name: "--log_level", reason: "logging" },
        { name: "CONC", reason: "benchmark harness" },
      ]);
    }
    expect(rulesUsed).toContain("logging");
  });

  it.each([
    ["NCCL_IB_HCA", "mlx5_0,mlx5_1", "$IB_DEVICES"],
    ["NCCL_IB_HCA", "$EFA_DEVICES", "$EFA_DEVICES"],
    ["UCX_NET_DEVICES", "mlx5_0:1", "$IB_DEVICE_PORTS"],
    ["UCX_NET_DEVICES", "all", "all"],
    ["NVSHMEM_HCA_PE_MAPPING", "mlx5_0:1:2", "$IB_DEVICE_MAPPING"],
    ["MC_GID_INDEX", "3", "$IB_GID_INDEX"],
    ["GLOO_SOCKET_IFNAME", "eth0", "$SOCKET_IFNAME"],
    ["GLOO_SOCKET_IFNAME", "lo", "lo"],
    ["MOONCAKE_DEVICE", "", ""],
  ])("gives %s=%s as %s", (name, value, expected) => {
    const { worker, newSettings, findings } = runWorker({ env: { [name]: value } });
    expect([worker.env, newSettings, findings]).toEqual([{ [name]: expected }, [], []]);
  });

  it("asks for a traffic class only where the launch has several nodes", () => {
    const envOf = (multinode) => runWorker({ env: { MORI_RDMA_TC: "96" } }, { lane: { multinode } }).worker.env;
    expect([envOf(true), envOf(false)]).toEqual([{ MORI_RDMA_TC: "$IB_TRAFFIC_CLASS" }, {}]);
  });

  it("keeps the metrics ports that tell Mooncake masters apart", () => {
    const processes = ["8702", "9100"].map((port) => aProcess({ args: [["--metrics_port", port]] }));
    expect(run({ processes }).launch.processes.map(({ args }) => args.flat())).toEqual([
      [],
      ["--metrics_port", "9100"],
    ]);
  });

  it("discloses the chat template on the model that the rule names, and drops its file", () => {
    const launch = {
      processes: [aWorker({ args: [["--chat-template", "t.jinja"]] })],
      files: [{ name: "t.jinja", content: "x" }],
    };
    const scoped = run(launch, { lane: { modelPrefix: "dsv4" } }).launch;
    expect(scoped).toMatchObject({ processes: [{ args: [] }], files: [], notes: [{ code: "chat-template" }] });
    expect(run(launch).launch).toMatchObject({ ...launch, notes: [] });
  });

  it("keeps unknown settings and reports them, until a rule names them", () => {
    const settings = { args: [["--brand-new", "1", "2"]], env: { SGLANG_BRAND_NEW: "x" } };
    const { worker, newSettings } = runWorker(settings);
    expect(worker).toMatchObject(settings);
    expect(newSettings).toEqual([
      { name: "--brand-new", value: "1 2" },
      { name: "SGLANG_BRAND_NEW", value: "x" },
    ]);
    const rules = [{ id: "ours", action: "keep", match: ["--brand-*", "SGLANG_BRAND_NEW"] }];
    expect(runWorker(settings, { rules }).newSettings).toEqual([]);
  });

  it("lets the first rule decide", () => {
    const rules = [{ id: "ours", action: "keep", match: ["--enable-metrics"] }];
    expect(runWorker({ args: [["--enable-metrics"]] }, { rules }).worker.args).toEqual([["--enable-metrics"]]);
  });

  it("covers the other ranks", () => {
    const otherRanks = { add: [["--headless"], ["--log-level", "info"]], drop: ["--port"] };
    expect(runWorker({ otherRanks }).worker.otherRanks).toEqual({ add: [["--headless"]], drop: ["--port"] });
  });
});

describe("inside values and files", () => {
  const rules = [{ id: "ours", action: "remove", reason: "ours", match: ["*.trace", "*.yaml.log.level"] }];

  it("edits a JSON value without respelling its numbers, and leaves others byte for byte", () => {
    const edited = [
      "--a",
      '{"wait": 60.0, "big": 12345678901234567890, "all": [{"trace": 1, "device_name": "mlx5_0"}]}',
    ];
    const untouched = ["--b", '{ "note": "trace",  "n": 1e3 }'];
    const { worker } = runWorker({ args: [edited, untouched] }, { rules });
    const expected = '{"wait":60.0,"big":12345678901234567890,"all":[{"device_name":"$IB_DEVICES"}]}';
    expect(worker.args).toEqual([["--a", expected], untouched]);
    expect(worker.removed).toEqual([{ name: "--a.all.trace", reason: "ours" }]);
  });

  it.each([
    ["s.json", '{\n  "device_name": "mlx5_0"\n}\n', '{\n  "device_name": "$IB_DEVICES"\n}\n'],
    ["e.yaml", "a: 1.0\nprint_iter_log: true\nsizes:\n- 1\n- 2\nb: n\n", "a: 1.0\nsizes:\n- 1\n- 2\nb: n\n"],
    ["e.yaml", "log:\n  level: info # loud\nb: 1\n", "log: {}\nb: 1\n"],
    ["e.yaml", "trace:\n  - a\n  - b\nnet:\n  device_name: 'mlx5_0'\n", 'net:\n  device_name: "$IB_DEVICES"\n'],
    ["e.yaml", "text: |\n  trace: stays\n", "text: |\n  trace: stays\n"],
    ["t.jinja", "{{ trace }}", "{{ trace }}"],
  ])("edits %s: %j", (name, content, expected) => {
    const launch = { processes: [aWorker({ args: [["--config", name]] })], files: [{ name, content }] };
    expect(run(launch, { rules }).launch.files).toEqual([{ name, content: expected }]);
  });

  it("records a file's removed key on the process that reads it", () => {
    const processes = [aProcess(), aWorker({ args: [["--config", "e.yaml"]] })];
    const { launch } = run({ processes, files: [{ name: "e.yaml", content: "print_iter_log: true\na: 1\n" }] });
    expect(launch.processes.map(({ removed }) => removed)).toEqual([
      [],
      [{ name: "e.yaml.print_iter_log", reason: "logging" }],
    ]);
  });
});

describe("synthetic acceptance", () => {
  const forcing = (role, length) => aWorker({ role, env: { SGLANG_SIMULATE_ACC_LEN: length } });
  const processes = [forcing("prefill", "2"), forcing("decode", "2.5")];

  it.each([
    ["decode's literal", {}, 2.5],
    ["a length injected at launch", { syntheticAcceptance: 3.39 }, 3.39],
  ])("discloses %s", (_, injected, length) => {
    const { launch } = run({ processes, ...injected });
    expect(launch.syntheticAcceptance).toBe(length);
    expect(launch.processes.map(({ env }) => env)).toEqual([{}, {}]);
    expect(launch.notes).toEqual([{ code: "synthetic-acceptance", text: expect.stringContaining(` ${length} `) }]);
  });
});

describe("cluster facts", () => {
  it.each([
    ["b300", "recipe", {}, { NCCL_CUMEM_ENABLE: "1" }],
    ["b300", "recipe", { NCCL_CUMEM_ENABLE: "0" }, { NCCL_CUMEM_ENABLE: "0" }],
    ["b300", "script", {}, {}],
    ["h200", "recipe", {}, {}],
  ])("on %s from a %s with %j", (hardware, kind, env, expected) => {
    const { launch } = run({ processes: [aWorker({ env }), aProcess()] }, { lane: { hardware }, kind });
    expect(launch.processes.map((process) => process.env)).toEqual([expected, {}]);
  });

  it("adds the launcher's setup step, and reads router and tier from the command", () => {
    const worker = aWorker({ cmd: "python3 -m dynamo.sglang", args: [["--enable-hierarchical-cache"]] });
    const { launch } = run({ processes: [worker] }, { lane: { hardware: "gb200", framework: "dynamo-sglang" } });
    expect(launch).toMatchObject({ router: "dynamo", kv: "hicache", setup: [{ command: "pip install torchao" }] });
  });
});

describe("findings", () => {
  it.each([
    ["/lustre/models/heron", ["cluster-path"]],
    ['{"model":"/anywhere/draft"}', ["cluster-path"]],
    ["/usr/lib:/scratch/lib", ["cluster-path"]],
    ["file:///mnt/x", ["cluster-path"]],
    ["tcp://10.2.3.4:80", ["cluster-address"]],
    ["rc,mlx5_3:1", ["cluster-device"]],
    ["@fabric.rdma-devices", ["cluster-device"]],
    ["/usr/local/lib/ucx", []],
    ["acme/Heron-FP4", []],
    ["$MODEL_DIR/chat_template.jinja", []],
    ["http://$ETCD_IP:2379/metadata", []],
    ["tcp://127.0.0.1:5555", []],
    ["10.0", []],
  ])("in %s: %j", (value, codes) => {
    const { findings } = runWorker({ args: [["--extra", value]] });
    expect(findings.map(({ code }) => code)).toEqual(codes);
    for (const finding of findings)
      expect(finding).toMatchObject({ lane: HERON.key, message: expect.stringMatching(/^--extra of the agg worker/) });
  });

  it.each([
    ["acme/Heron-2.5_FP4", []],
    ["Heron-FP4", ["cluster-checkpoint"]],
    ["/raid/heron", ["cluster-checkpoint"]],
  ])("in the checkpoint %s: %j", (checkpoint, codes) => {
    expect(runWorker({}, { lane: { checkpoint } }).findings.map(({ code }) => code)).toEqual(codes);
  });

  it("looks into files, and flags raw shell", () => {
    const launch = {
      processes: [aWorker({ rawShell: ["ulimit -n 9"] })],
      files: [{ name: "a.yaml", content: "p: /raid/x" }],
    };
    expect(run(launch).findings.map(({ code }) => code)).toEqual(["raw-shell", "cluster-path"]);
  });
});

describe("names", () => {
  it.each([
    { args: [["--a;b"]] },
    { args: [["--a b"]] },
    { args: [["value"]] },
    { args: [["--a", "\u001b[2K"]] },
    { otherRanks: { add: [["--$(x)"]], drop: [] } },
    { env: { "A-B": "1" } },
    { env: JSON.parse('{"__proto__": "1"}') },
    { env: { A: "\u202ex" } },
  ])("refuses %j", (worker) => {
    expect(() => runWorker(worker)).toThrow(LaneError);
  });

  it.each(["../a.json", "-rf", "a b", ".profile"])("refuses the file %s", (name) => {
    expect(() => run({ files: [{ name, content: "" }] })).toThrow(/invalid file name/);
  });
});

it("is idempotent", () => {
  const flag = fc.constantFrom(
    "--tp",
    "--log-level",
    "--chat-template",
    "--disaggregation-ib-device",
    "--new",
    "--config",
  );
  const variable = fc.constantFrom("CONC", "NCCL_IB_HCA", "SGLANG_SIMULATE_ACC_LEN", "NCCL_CUMEM_ENABLE", "NEW");
  const key = fc.constantFrom("device_name", "print_iter_log", "a");
  const word = fc.oneof(fc.constantFrom("mlx5_0", "2.5", "e.yaml", "s.json", "$IB_DEVICES"), fc.string());
  const json = fc.dictionary(key, fc.oneof(word, fc.dictionary(key, word))).map((value) => JSON.stringify(value));
  const yaml = fc.array(fc.tuple(fc.constantFrom("", "  "), key, fc.constantFrom("", " x", " 1.0")));
  const value = fc.oneof(word, json);
  const settings = fc.record({ args: fc.array(fc.tuple(flag, value)), env: fc.dictionary(variable, value) });
  const options = { lane: { modelPrefix: "dsv4", hardware: "gb200", framework: "dynamo-sglang" } };
  const property = fc.property(settings, settings, json, yaml, (worker, router, store, lines) => {
    const files = [
      { name: "s.json", content: store },
      { name: "e.yaml", content: lines.map(([indent, name, rest]) => `${indent}${name}:${rest}\n`).join("") },
    ];
    const once = run({ processes: [aWorker(worker), aProcess(router)], files }, options).launch;
    expect(run(once, options).launch).toEqual(once);
  });
  fc.assert(property, { seed: 20261225, numRuns: 150 });
});
