import { describe, expect, test } from "vitest";
import { recipeInputs } from "../../../src/launch/recipe/inputs.ts";
import { LaneError } from "../../../src/model/errors.ts";
import { CHECKPOINT, file, find, line, RECIPES, render, renderPoints, role, upstream } from "./support.ts";

const SGLANG = { engine: "sglang", frontend: { type: "sglang" }, roles: { agg: role() } };
const withArgs = (args, more) => ({ ...SGLANG, roles: { agg: role({ args }) }, ...more });

describe("schema 1", () => {
  const recipe = `
resources: {gpus_per_node: 4, prefill_nodes: 2, prefill_workers: 1, decode_nodes: 1, decode_workers: 1}
infra: {etcd_nats_dedicated_node: true, nats_max_payload_mb: 8}
dynamo: {wheel: 1.3.0.dev1}
frontend: {args: {router_mode: kv, temperature: 0.0}}
environment: {SHARED: top}
backend:
  kv_events_config: {prefill: true}
  prefill_environment: {SHARED: role, BIND: "{node}", JOB: "{job_id}", CACHE: n}
  sglang_config:
    prefill: {tp_size: 8, mem: 0.80, whole: 1.0, off: false, sizes: [1, 2], model-path: /model/}`;
  const options = {
    recipe,
    lane: { "srt-recipe-dir": undefined, framework: "dynamo-sglang" },
    row: { "srt-recipe": undefined, worker: { tp: 4, "additional-settings": ["CONFIG_FILE=recipes/heron/a.yaml"] } },
  };

  test("starts every process, in order", async () => {
    const launch = await render(options);
    expect(launch.processes.map(({ kind, count }) => `${count} ${kind}`)).toEqual([
      "1 etcd",
      "1 nats",
      "1 nginx",
      "2 frontend",
      "1 worker",
      "1 worker",
    ]);
    expect(line(find(launch, "frontend"))).toBe(
      "python3 -m dynamo.frontend --http-port 8180 --router_mode kv --temperature 0.0",
    );
    expect(file(launch, "nats.conf")).toContain("max_payload: 8388608\n");
    expect(file(launch, "nginx.conf")).toContain("server $FRONTEND_1_IP:8180;");
    expect(launch.install).toEqual([expect.stringContaining("ai-dynamo==1.3.0.dev1")]);
  });

  test("prints values as Python does, after the launcher's flags", async () => {
    const prefill = find(await render(options), "prefill");
    expect(line(prefill)).toBe(
      `python3 -m dynamo.sglang --model-path ${CHECKPOINT} --served-model-name ${CHECKPOINT} --host 0.0.0.0 --port 30000` +
        " --disaggregation-mode prefill --disaggregation-bootstrap-port 8998 --dist-init-addr $PREFILL_HEAD_IP:20000" +
        " --nnodes 2 --node-rank $NODE_RANK --request-plane tcp" +
        ' --kv-events-config {"publisher":"zmq","topic":"kv-events","endpoint":"tcp://*:5557"}' +
        " --mem 0.8 --sizes 1 2 --tp-size 8 --whole 1.0",
    );
    expect(prefill.env).toMatchObject({ SHARED: "top", BIND: "$NODE_IP", JOB: "{job_id}", CACHE: "n" });
    expect(prefill.removed.map(({ name }) => name)).toContain("--nccl-port");
  });

  test("takes the frontend sglang for a router, and starts no etcd for it", async () => {
    const launch = await render({
      ...options,
      recipe: recipe.replace("frontend: {", "frontend: {type: sglang, enable_multiple_frontends: false, "),
    });
    expect(launch.processes.map(({ kind }) => kind)).toEqual(["worker", "worker", "router"]);
    expect(line(find(launch, "router"))).toContain(
      "--pd-disaggregation --prefill http://$PREFILL_0_HEAD_IP:30000 8998 --decode http://$DECODE_0_HEAD_IP:30000",
    );
  });
});

describe("a single-node point", () => {
  const recipe = `
base:
  schema: 2
  engine: sglang
  frontend: {type: sglang}
  roles: {agg: {args: {tensor-parallel-size: 4}}}
zip_override_small: {roles: {agg: {args: {max-running-requests: [2, 8]}}}, benchmark: {env: {CONC: ["1", "4"]}}}
override_sharded: {roles: {agg: {args: {dcp-size: 4}}}, benchmark: {env: {CONC: "4"}}}
override_offload: {benchmark: {env: {CONC: "8", KV_OFFLOADING: dram}}}
override_twin_a: {benchmark: {env: {CONC: "16"}}}
override_twin_b: {benchmark: {env: {CONC: "16"}}}`;
  const points = (row) => renderPoints({ recipe, lane: { multinode: false }, row: { tp: 4, ...row } });

  test.each([
    [{ "conc-list": [1, 4] }, ["zip_override_small[0]", "zip_override_small[1]"]],
    [{ "dcp-size": 4 }, ["override_sharded"]],
    [{ "conc-list": [8], "kv-offloading": "dram" }, ["override_offload"]],
  ])("%j takes the variant that states it", async (row, overrides) => {
    expect((await points(row)).map(({ source }) => source.override)).toEqual(overrides);
  });

  test.each([
    [{ "conc-list": [8] }, "override_offload has KV_OFFLOADING dram, not none"],
    [{ "conc-list": [1], tp: 2 }, "tensor-parallel-size 4, not 2"],
    [{ "conc-list": [1], "spec-decoding": "mtp" }, "speculation false, not true"],
    [{ "conc-list": [2] }, "each names another CONC"],
    [{ "conc-list": [16] }, "matches several variants: override_twin_a, override_twin_b"],
  ])("%j is refused", async (row, message) => {
    await expect(points(row)).rejects.toThrow(message);
  });
});

describe("the binder", () => {
  test("takes counts from the row where a fragment has none", async () => {
    const worker = (count) => ({ "num-worker": count, "gpus-per-worker": 2, tp: 2 });
    const recipe = { engine: "sglang", roles: { prefill: { nodes: 2 }, decode: { nodes: 1 } } };
    const launch = await render({ recipe, row: { prefill: worker(3), decode: worker(1) } });
    expect(find(launch, "prefill")).toMatchObject({ count: 3, gpus: 2, nodes: 1 });
    expect(line(find(launch, "prefill"))).toContain("--port $PORT");
    expect(find(launch, "nats")).toBeUndefined();
  });

  test("writes placeholders for the fabric, and sizes for memory", async () => {
    const args = {
      nic: "@fabric.rdma-devices",
      ucx: "@fabric.ucx-net-devices",
      gb: "@dram.total-gb",
      json: '{"b":"@dram.per-gpu-bytes"}',
    };
    const launch = await render({
      recipe: withArgs(args),
      row: { "kv-offloading": "dram" },
      block: { "dram-utilization": 0.5 },
    });
    expect(line(find(launch, "agg"))).toContain(
      '--gb 524 --json {"b":131000000000} --nic $IB_DEVICES --ucx $IB_DEVICE_PORTS',
    );
  });
});

describe("synthetic acceptance", () => {
  const recipe = withArgs({ "speculative-algorithm": "EAGLE", "speculative-num-steps": 3 });
  const files = { "golden_al_distribution/heron_mtp.yaml": "heron: {thinking_on: {3: 2.75}}" };
  const settings = { tp: 4, "additional-settings": ["SYNTHETIC_ACCEPTANCE=true", "SYNTHETIC_ACCEPTANCE_LENGTH=2.5"] };

  test.each([
    [{ "spec-decoding": "mtp" }, 2.75],
    [{ "spec-decoding": "none" }, undefined],
    [{ worker: settings }, 2.5],
  ])("of the row %j is %s", async (row, length) => {
    expect((await render({ recipe, files, row })).syntheticAcceptance).toBe(length);
  });

  test("is still disclosed when its curve is missing", async () => {
    const { notes } = await render({ recipe, row: { "spec-decoding": "mtp" } });
    expect(notes).toEqual([{ code: "synthetic-acceptance", text: expect.stringContaining("no curve heron_mtp.yaml") }]);
  });
});

describe("paths and setup", () => {
  const files = {
    [`${RECIPES}/configs/tuning.json`]: "{}\n",
    [`${RECIPES}/configs/patches/fix.sh`]:
      'hf download acme/Heron-Draft\npip install "x==$ROUTER_VERSION"\ngit apply a.patch',
  };
  const args = {
    ours: "/configs/tuning.json",
    theirs: "/configs/launcher.json",
    template: "/model/chat.jinja",
    "tokenizer-path": "/model",
    "speculative-algorithm": "EAGLE3",
    "speculative-draft-model-path": "/tmp/Heron-Draft",
  };
  const recipe = withArgs(args, { setup_script: "fix.sh", identity: { model: { revision: "abc123" } } });
  const options = { recipe, files, lane: { router: { name: "r", version: "0.1.4" } } };

  test("become portable, and what ran is disclosed", async () => {
    const launch = await render(options);
    expect(Object.fromEntries(find(launch, "agg").args)).toMatchObject({
      "--ours": "tuning.json",
      "--theirs": "launcher.json",
      "--template": "$MODEL_DIR/chat.jinja",
      "--tokenizer-path": CHECKPOINT,
      "--speculative-draft-model-path": "acme/Heron-Draft",
    });
    expect(launch.files).toEqual([{ name: "tuning.json", content: "{}\n" }]);
    expect(launch.install).toEqual([expect.stringMatching(/^# Copy launcher.json from srt-slurm/)]);
    expect(launch.setup).toEqual([
      {
        script: `${RECIPES}/configs/patches/fix.sh`,
        reason: expect.stringMatching(/ROUTER_VERSION=0.1.4\. It patches/),
      },
    ]);
    expect(launch.notes.map(({ code }) => code)).toEqual(["local-model", "model-revision"]);
  });

  test("say how to use a draft folder that the setup script prepares", async () => {
    const script = "hf download acme/Heron-Draft --local-dir /tmp/Heron-Draft";
    const { notes } = await render({ ...options, files: { ...files, [`${RECIPES}/configs/patches/fix.sh`]: script } });
    expect(notes[0].text).toMatch(/from \/tmp\/Heron-Draft, .* put that path in place of the id/);
  });

  test.each([
    ["/hf/models--acme--Heron-Draft/snapshots/abc", "acme/Heron-Draft"],
    ["/scratch/unknown", "$DRAFT_MODEL_DIR"],
  ])("the draft %s becomes %s", async (path, id) => {
    const launch = await render({
      recipe: withArgs({ "speculative-algorithm": "EAGLE3", "speculative-draft-model-path": path }),
    });
    expect(line(find(launch, "agg"))).toContain(`--speculative-draft-model-path ${id}`);
  });

  test("name the model whose cached snapshot holds the draft's folder", async () => {
    const draft = "/hf/models--acme--Heron/snapshots/abc1234/draft";
    const { notes } = await render({
      recipe: withArgs({ "speculative-algorithm": "EAGLE3", "speculative-draft-model-path": draft }),
    });
    expect(notes[0].text).toContain("the folder draft of acme/Heron at revision abc1234. Set DRAFT_MODEL_DIR");
  });

  test("are among the lane's inputs", async () => {
    const { tree, lane } = await upstream(options);
    expect((await recipeInputs(tree, lane)).own.toSorted()).toEqual(
      [...Object.keys(files), `${RECIPES}/heron/a.yaml`].sort(),
    );
  });
});

describe("what is not modelled", () => {
  test.each([
    [{ warp_drive: true }, "the launcher setting warp_drive is not modelled"],
    [{ frontend: { type: "sglang", proxy: 1 } }, "the launcher setting frontend.proxy is not modelled"],
    [{ frontend: { type: "llm-d" } }, "the frontend llm-d for SGLang is not modelled"],
    [{ frontend: { type: "constructor" } }, "the frontend constructor"],
    [{ engine: "tilert" }, "a tilert worker in a SGLang lane"],
    [{ engine: { type: "sglang", failover: {} } }, "engine.failover is not modelled"],
    [{ frontend: {}, dynamo: { sidecar: true } }, "sidecar mode for SGLang is not modelled"],
    [{ profiling: { type: "nsys" } }, "profiling with nsys"],
    [{ services: [{ name: "r", type: "ray" }] }, "the service type ray is not modelled"],
    [{ services: [{ name: "r", source: {} }] }, "services.0.source is not modelled"],
    [{ services: [{ name: "r" }] }, "the service r has no command"],
    [{ roles: { agg: role({ workers: 2 }) } }, "has no router, but there are 2 workers"],
    [{ roles: { agg: role({ workers: 1e9 }) } }, "roles.agg.workers: Too big"],
    [{ roles: { prefill: role() } }, "and has prefill"],
    [{ environment: { A: "x,@fabric.rdma-devices" } }, "@fabric.rdma-devices cannot be resolved"],
    [{ environment: { A: "@fabric.colour" } }, "gives no @fabric.colour"],
    [{ frontend: { nginx_keepalive_timeout: "1s; include /etc" } }, "frontend.nginx_keepalive_timeout"],
  ])("refuses the lane for %j", async (change, message) => {
    const error = await render({ recipe: { ...SGLANG, ...change } }).catch((each) => each);
    expect(error).toBeInstanceOf(LaneError);
    expect(error.message).toMatch(new RegExp(`^${RECIPES}/heron/a.yaml: `));
    expect(error.message).toContain(message);
  });

  test.each([
    ["../../../../../etc/passwd", "leaves the repository"],
    ["/etc/passwd", "leaves the repository"],
    ["missing.yaml", "heron/missing.yaml does not exist"],
  ])("refuses the recipe %s", async (path, message) => {
    const options = { recipe: SGLANG, row: { "srt-recipe": path } };
    await expect(render(options)).rejects.toThrow(message);
    const { tree, lane } = await upstream(options);
    await expect(recipeInputs(tree, lane)).resolves.toHaveProperty("shared");
  });

  test("refuses variants that would take long to match", async () => {
    const list = (length) => Array.from({ length }, (_, index) => index + 1);
    const recipe = { base: { values: list(1000) }, zip_override_a: { name: list(100) } };
    const options = { recipe, lane: { multinode: false }, row: { tp: 4, "conc-list": list(200) } };
    await expect(render(options)).rejects.toThrow("over the budget of 10,000,000 recipe values");
  });

  test("refuses a multi-node row that selects several variants", async () => {
    await expect(render({ recipe: "base: {}\noverride_a: {}\noverride_b: {}" })).rejects.toThrow(
      "override_a, override_b",
    );
  });
});

describe("a role's GPUs", () => {
  const agg = (settings, row) =>
    render({ recipe: { roles: { agg: role(settings) } }, row }).then((launch) => find(launch, "agg"));

  test.each([
    [
      { tp: 2, "num-worker": 2, "gpus-per-worker": 2 },
      { count: 2, gpus: 2 },
    ],
    [
      { tp: 2, "num-worker": 2 },
      { count: 1, gpus: 4 },
    ],
  ])("under the row %j are %j", async (worker, expected) => {
    expect(await agg({ gpus: 4 }, { worker })).toMatchObject(expected);
  });

  test.each([
    [
      3,
      [
        [0, 2],
        [1, 3],
      ],
      ["0,2", "1,3", "0,2"],
    ],
    [1, [2, 0], ["0,2"]],
  ])("of %i workers follow gpu_indices %j", async (workers, gpu_indices, devices) => {
    const { instances } = await agg({ nodes: 2, workers, gpus: 2, gpu_indices });
    expect(instances.map((each) => each.devices)).toEqual(devices);
  });

  test.each([
    [[0, 2]],
    [
      [
        [0, 2],
        [2, 3],
      ],
    ],
    [
      [
        [0, 2],
        [1, 4],
      ],
    ],
  ])("are refused as %j for two workers", async (gpu_indices) => {
    await expect(agg({ workers: 2, gpus: 2, gpu_indices })).rejects.toThrow("gpu_indices");
  });
});
