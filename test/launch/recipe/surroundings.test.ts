import { expect, test } from "vitest";
import { find, line, RECIPES, render, renderPoints, role } from "./support.ts";

const SGLANG = { engine: "sglang", frontend: { type: "sglang" }, roles: { agg: role() } };
const notesOf = ({ notes }, code) => notes.filter((note) => note.code === code).map(({ text }) => text);

test("a worker inherits its engine's variables from the workflow and the row, and the recipe wins", async () => {
  const files = {
    "benchmarks/runtime_settings.sh": [
      "export JUDGE_KEY='x'",
      "export VLLM_OTHER_ENGINE=1",
      "export SGLANG_WAIT='60' # seconds",
      'export SGLANG_COMPUTED="$(nproc)"',
      "export SGLANG_ROW=workflow",
      'export SGLANG_RECIPE="workflow"',
    ].join("\n"),
    "configs/runners.yaml": "clusters: {gb300-lab: {env: {FABRIC_MODE: cluster}}}",
  };
  const settings = ["SGLANG_ROW=row", "FABRIC_MODE=row", "TIME_LIMIT=4"];
  const launch = await render({
    recipe: { ...SGLANG, roles: { agg: role({ env: { SGLANG_RECIPE: "recipe" } }) } },
    row: { worker: { tp: 4, "additional-settings": settings } },
    files,
  });
  expect(find(launch, "agg").env).toEqual({
    SGLANG_WAIT: "60",
    SGLANG_ROW: "row",
    SGLANG_RECIPE: "recipe",
    FABRIC_MODE: "row",
  });
});

test.each([
  ["pillow fastapi[all]>=0.1", ["pip install pillow 'fastapi[all]>=0.1'"], []],
  ["--index-url http://a.invalid pillow", [], ["pip install --index-url http://a.invalid pillow"]],
  ["./wheel;reboot", [], ["pip install './wheel;reboot'"]],
  [" ", [], []],
])("the setup script's packages %j", async (SETUP_PIP_PACKAGES, install, shown) => {
  const launch = await render({
    recipe: { ...SGLANG, setup_script: "deps.sh", roles: { agg: role({ env: { SETUP_PIP_PACKAGES } }) } },
    files: { [`${RECIPES}/configs/deps.sh`]: "true" },
  });
  expect(launch.install).toEqual(install);
  expect(launch.setup.flatMap(({ command }) => command ?? [])).toEqual(shown);
});

test("mounts over the image's own folders are disclosed, without the host's paths", async () => {
  const mounts = {
    container_mounts: { "/dev/infiniband": "/dev/infiniband" },
    extra_mount: ["/home/ops/libnic.so:/usr/lib/libnic.so:ro", "/raid/hub:/mnt/hub"],
  };
  expect(notesOf(await render({ recipe: { ...SGLANG, ...mounts } }), "host-mounts")).toEqual([
    "The benchmark mounted these from the host into its containers: /dev/infiniband, /usr/lib/libnic.so.",
  ]);
});

test("the job's log folder becomes a placeholder, in a service and its client alike", async () => {
  const launch = await render({
    recipe: {
      ...SGLANG,
      services: [{ name: "pool", command: ["pool", "unix:///logs/pool.sock"] }],
      roles: { agg: role({ env: { POOL: "unix:///logs/pool.sock", OWN: "/var/logs/a", NEAR: "/logs2" } }) },
    },
  });
  expect(line(find(launch, "service"))).toBe('pool "unix://$RUN_DIR/pool.sock"');
  expect(find(launch, "agg").env).toEqual({ POOL: "unix://$RUN_DIR/pool.sock", OWN: "/var/logs/a", NEAR: "/logs2" });
});

test("a draft model's cached snapshot gives its id and its revision", async () => {
  const args = {
    "speculative-algorithm": "DFLASH",
    "speculative-draft-model-path": "/cache/models--acme--Draft/snapshots/abc1234",
  };
  const launch = await render({ recipe: { ...SGLANG, roles: { agg: role({ args }) } } });
  expect(notesOf(launch, "local-model")).toEqual([expect.stringContaining("acme/Draft at revision abc1234")]);
});

test.each([
  [{ numa_cpu_bind: true, numa_memory_bind: "preferred" }, {}, ["NUMA node, and preferred its memory"]],
  [{}, { numa_cpu_bind: true, numa_memory_bind: "local" }, ["NUMA node, and bound their memory to it"]],
  [{ numa_cpu_bind: true }, { numa_cpu_bind: false }, []],
])("NUMA binding by the engine's %j and the role's %j", async (knobs, own, texts) => {
  const recipe = { engine: { type: "vllm", ...knobs }, roles: { agg: role(own) } };
  const launch = await render({ recipe, lane: { framework: "dynamo-vllm" } });
  expect(notesOf(launch, "worker-numa-bind")).toEqual(texts.map((text) => expect.stringContaining(text)));
});

test("of two single-node variants with DP attention, the one with a rank per GPU runs", async () => {
  const ranks = (size) => ({ roles: { agg: { args: { "data-parallel-size": size } } } });
  const args = { "tensor-parallel-size": 4, "enable-dp-attention": true };
  const [point] = await renderPoints({
    recipe: { base: { ...SGLANG, roles: { agg: role({ args }) } }, override_a: ranks(2), override_b: ranks(4) },
    lane: { multinode: false },
    row: { tp: 4, "dp-attn": true },
  });
  expect(point.source.override).toBe("override_b");
});
