import { expect, test } from "vitest";
import { familyOf } from "../../../src/sync/attribute/names.ts";
import { aWorld, key, points, row, summary } from "./world.ts";

test("a point takes the run, pull request, date, commit and rounded metrics of its row", async () => {
  const world = await aWorld();
  const metrics = { tput_per_gpu: 220250.95991, p90_intvty: 143.884892, median_ttft: "0.25", p90_ttft: "n/a", pp: 1 };
  const run = world.merge({ a: key([row([4, 8])]) }, [{ conc: 4, metrics }], { attempt: 2 });
  const result = await world.sync();
  expect(result.measured.get("a")).toEqual([
    {
      row: 0,
      concs: [4],
      status: "verified",
      origin: { commit: run.commit, run: "1", attempt: 2, pr: 101, date: "2026-11-11" },
      measurements: [
        { conc: 4, rowId: "100", metrics: { tput_per_gpu: 220251, p90_intvty: 143.885, median_ttft: 0.25 } },
      ],
    },
  ]);
  expect(result.unmeasuredPoints).toEqual([{ lane: "a", row: 0, concs: [8] }]);
  expect(result.findings).toEqual([]);
  expect(world.dashboard.requests).toHaveLength(3);
});

const worker = (tp, count, more = {}) => ({ tp, ep: 1, "dp-attn": false, "num-worker": count, ...more });
const onNodes = { multinode: true };
const dram = (name) => ({ "kv-offloading": "dram", "kv-offload-backend": { name } });

test.each([
  ["TP", key([row([4], { tp: 8 })]), { tp: 8 }],
  ["EP", key([row([4], { ep: 4 })]), { ep: 4 }],
  ["DP attention", key([row([4], { "dp-attn": true })]), { dpAttention: true }],
  ["offload mode", key([row([4], dram("hicache"))]), { offload_mode: "on" }],
  ["image", key([row([4])], { image: "nvcr.io#acme/engine:2" }), { image: "nvcr.io/acme/engine:2" }],
  ["speculation", key([row([4], { "spec-decoding": "mtp" })]), { spec_method: "mtp" }],
  ["DCP", key([row([4], { "dcp-size": 2 })]), { metrics: { dcp_size: 2 } }],
  ["router", key([row([4], { router: { name: "edge" } })]), { metrics: { router_name: "edge" } }],
  ["framework", key([row([4])], { framework: "dynamo-sglang" }), { framework: "dynamo-sglang" }],
  ["TokenSpeed framework", key([row([4])], { framework: "tokenspeed" }), { framework: "tokenspeed" }],
  ["TileRT framework", key([row([4])], { framework: "tilert" }), { framework: "tilert" }],
  ["worker count", key([{ worker: worker(4, 2), "conc-list": [4] }], onNodes), { workers: 2 }],
  ["launch path", key([{ prefill: worker(4, 1), decode: worker(4, 0), "conc-list": [4] }], onNodes), { workers: 1 }],
  [
    "roles",
    key([{ prefill: worker(4, 2), decode: worker(8, 1), "conc-list": [4] }], onNodes),
    { prefill: { tp: 4, workers: 2 }, decode: { tp: 8 } },
  ],
])("keys on one curve are told apart by %s", async (_, b, point) => {
  const world = await aWorld();
  world.merge({ a: key([row([4])]), b }, [{ conc: 4, ...point }]);
  const result = await world.sync();
  expect(summary(result)).toEqual({ b: ["4@1"] });
  expect(result.unmeasured).toEqual([
    { lane: "a", kind: "unmeasured", reason: expect.stringMatching(/^never measured/) },
  ]);
});

test.each([
  [{ "model-prefix": "DSv4Pro-fp4", precision: "nvfp4" }, { model: "dsv4" }],
  [{ runner: "cluster:vrnvl72-lab" }, { hardware: "vr200" }],
  [{ framework: "dynamo-trtllm" }, { framework: "dynamo-trt" }],
  [{ framework: "sglang-disagg" }, { framework: "mori-sglang", disagg: true }],
  [{ framework: "dynamo-vllm" }, { framework: "vllm" }],
])("the dashboard's name for %o is understood", async (fields, curve) => {
  const world = await aWorld();
  world.merge({ a: key([row([4])], fields) }, points(4), { curve });
  expect(summary(await world.sync())).toEqual({ a: ["4@1"] });
});

test("a row of a key that was not asked for does not go to its twin", async () => {
  const world = await aWorld();
  world.merge({ a: key([row([4])]), b: key([row([4])]) }, points(4), { names: ["b*"] });
  expect(summary(await world.sync({ keys: ["a"] }))).toEqual({});
  expect(summary(await world.sync({ keys: ["b"] }))).toEqual({ b: ["4@1"] });
});

test("a changelog entry that the dashboard lost keeps a row ambiguous", async () => {
  const world = await aWorld();
  const files = { "perf-changelog.yaml": "- config-keys: [a]\n\n- config-keys: [b]\n" };
  world.merge({ a: key([row([4])]), b: key([row([4])]) }, points(4), { names: ["b"], files });
  const result = await world.sync();
  expect(summary(result)).toEqual({});
  expect(result.findings).toMatchObject([
    { code: "row-ambiguous", message: expect.stringContaining("a row 0 and b row 0") },
  ]);
  expect(result.unmeasured.map(({ reason }) => reason)).toEqual(
    Array(2).fill(expect.stringContaining("cannot be attributed")),
  );
});

test("two rows that claim one point verify nothing", async () => {
  const world = await aWorld();
  world.merge({ a: key([row([4, 8])]) }, points(4, 4, 8));
  const result = await world.sync();
  expect(summary(result)).toEqual({ a: ["8@1"] });
  expect(result.findings).toMatchObject([{ code: "row-ambiguous", lane: "a" }]);
});

test("twin rows are settled by a fingerprint that another concurrency proves", async () => {
  const world = await aWorld();
  const measured = [
    { conc: 44, recipe_fingerprint: "second" },
    { conc: 44, recipe_fingerprint: "first" },
    { conc: 8, recipe_fingerprint: "first" },
  ];
  world.merge({ a: key([row([8, 44]), row([44])]) }, measured);
  const pins = (await world.sync()).measured.get("a");
  expect(pins.map((pin) => [pin.row, pin.measurements.map(({ rowId }) => rowId)])).toEqual([
    [0, ["102", "101"]],
    [1, ["100"]],
  ]);
});

test.each([
  ["a concurrency that the key lacks", { conc: 99 }],
  ["another image", { conc: 8, image: "acme/engine:2" }],
  ["no run", { conc: 8, run_url: null }],
])("a row with %s is reported", async (_, point) => {
  const world = await aWorld();
  world.merge({ a: key([row([4, 8])]) }, [{ conc: 4 }, point]);
  const result = await world.sync();
  expect(summary(result)).toEqual({ a: ["4@1"] });
  expect(result.findings).toMatchObject([{ code: "row-unmatched", message: expect.stringContaining("row 101") }]);
});

test("rows of another repository are set aside with a remark", async () => {
  const world = await aWorld();
  world.merge({ a: key([row([4])]) }, points(4), { repository: "acme/private" });
  const result = await world.sync();
  expect(summary(result)).toEqual({});
  expect(result.remarks).toEqual([expect.stringContaining("belongs to acme/private")]);
});

const supersededOf = ({ measured }, lane) => measured.get(lane).map(({ origin }) => origin.superseded === true);

test("a key whose curve a sibling's run replaced stays at its own newest run, as superseded", async () => {
  const world = await aWorld();
  const keys = { a: key([row([2, 4])]), b: key([row([8])]), twin: key([row([4])]) };
  world.merge(keys, points(2, 4), { names: ["a"] });
  world.merge(keys, points(4), { names: ["a"] });
  const before = await world.sync();
  world.merge(keys, points(8), { names: ["b"] });
  const result = await world.sync({ after: before });
  expect(summary(result)).toEqual({ a: ["4@2"], b: ["8@3"] });
  expect([supersededOf(result, "a"), supersededOf(result, "b"), result.withdrawals]).toEqual([[true], [false], []]);
  expect(result.unmeasured).toMatchObject([{ lane: "twin", reason: expect.stringMatching(/^never measured/) }]);

  const dropping = await world.sync({ after: before, superseded: "drop" });
  expect(dropping.unmeasured[0]).toMatchObject({ lane: "a", reason: expect.stringMatching(/^superseded: run 2/) });
  world.dashboard.intercept = (route) => (route === "/benchmarks/history" ? [500, {}] : undefined);
  expect([...(await world.sync()).failed.keys()]).toEqual(["a", "twin"]);
});

test.each([
  ["keeps", "acme/engine:1", ["2@1", "4@3"]],
  ["changes", "acme/engine:2", ["4@3"]],
])("an append-only run after a sibling's that %s the image", async (_, image, expected) => {
  const world = await aWorld();
  const b = key([row([8])]);
  world.merge({ a: key([row([2])]), b }, [{ conc: 2, image: "acme/engine:1" }], { names: ["a"] });
  world.merge({ a: key([row([2])]), b }, points(8), { names: ["b"] });
  world.merge({ a: key([row([2, 4])], { image }), b }, [{ conc: 4, image }], { names: ["a"], appendOnly: true });
  expect(summary(await world.sync())).toEqual({ a: expected, b: ["8@2"] });
});

test("a key that changed its framework leaves its rows on the other curve behind", async () => {
  const world = await aWorld();
  world.merge({ a: key([row([2])]) }, points(2));
  world.merge({ a: key([row([4])], { framework: "dynamo-sglang" }) }, points(4), {
    curve: { framework: "dynamo-sglang" },
  });
  expect(summary(await world.sync())).toEqual({ a: ["4@2"] });
});

test.each([
  ["alone", {}],
  ["beside a sibling with that label, which did not run", { b: key([row([4], dram("hicache"))]) }],
])("a row whose offload mode was corrected verifies its point %s", async (_, siblings) => {
  const world = await aWorld();
  world.merge({ a: key([row([4])]), ...siblings }, [{ conc: 4, offload_mode: "on" }], { names: ["a"] });
  const result = await world.sync();
  expect([summary(result), result.unmeasuredPoints, result.findings]).toEqual([{ a: ["4@1"] }, [], []]);
});

test.each([
  ["offload mode", dram("hicache")],
  ["topology", { ep: 4 }],
])("a row whose %s main relabels without a run is not also left out", async (_, label) => {
  const world = await aWorld();
  world.merge({ a: key([row([4])]) }, points(4), { atMerge: { a: key([row([4, 8], label)]) } });
  const result = await world.sync();
  expect([summary(result), result.unmeasuredPoints]).toEqual([{ a: ["4@1"] }, [{ lane: "a", row: 0, concs: [8] }]]);
});

test.each([
  ["differ only in their recipe", [row([4]), row([4])], {}],
  ["a correction gave one label", [row([4]), row([4], dram("hicache"))], { offload_mode: "on" }],
])("two rows verify two points that %s, without metrics", async (_, rows, labels) => {
  const world = await aWorld();
  world.merge(
    { a: key(rows) },
    ["x", "y"].map((recipe_fingerprint) => ({ conc: 4, recipe_fingerprint, ...labels })),
  );
  const result = await world.sync();
  expect(result.measured.get("a")).toMatchObject([0, 1].map((index) => ({ row: index, concs: [4], measurements: [] })));
  expect([result.findings, result.unmeasuredPoints]).toEqual([[], []]);
  expect(await world.sync({ after: result })).toEqual(result);
});

test.each([
  ["two rows fit three points", 3, ["x", "y"]],
  ["two rows are one configuration", 2, ["x", "x"]],
])("nothing is verified where %s", async (_, count, fingerprints) => {
  const world = await aWorld();
  const measured = fingerprints.map((recipe_fingerprint) => ({ conc: 4, recipe_fingerprint }));
  world.merge({ a: key(Array(count).fill(row([4]))) }, measured);
  expect(summary(await world.sync())).toEqual({});
});

test.each([
  ["sgl-router", "mori-sglang", true],
  ["vllm-router", "dynamo-vllm", true],
  ["mooncake-atom", "atom", true],
  ["sgl-router", "vllm-router", false],
  ["tilert", "vllm", false],
])("the curves of %s and %s are one family: %s", (one, other, expected) => {
  const family = (framework) => familyOf({ model: "heron", hardware: "b300", precision: "fp4", framework });
  expect(family(one) === family(other)).toBe(expected);
});
