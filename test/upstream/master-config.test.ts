import { describe, expect, it } from "vitest";
import { readMasterConfig } from "../../src/upstream/master-config.ts";
import { dramBudgetGb, readCluster } from "../../src/upstream/runners.ts";
import { memoryTree } from "../support/memory-tree.ts";

function key(name, row = "{ tp: 4, conc-list: [1] }", { scenario = "agentic-coding", block = "" } = {}) {
  return `${name}:
  image: engine:1
  model: acme/Heron
  model-prefix: heron
  precision: fp4
  framework: sglang
  runner: cluster:gb300-lab
  scenarios:
    ${scenario}:
    - ${block}search-space:
      - ${row}
`;
}

const master = (text, folder = "configs") => readMasterConfig(memoryTree({ [`${folder}/nvidia-master.yaml`]: text }));

describe("the master config", () => {
  it.each(["inferencex-e2e/configs", "configs", ".github/configs"])("is found in %s", async (folder) => {
    expect((await master(key("a"), folder)).lane("a")).toMatchObject({ hardware: "gb300", vendor: "nvidia" });
  });

  it("is every *-master.yaml of its folder, and no other YAML there", async () => {
    const names = ["pear-master", "amd-master", "pear-candidate", "old/nvidia-master"];
    const config = await readMasterConfig(
      memoryTree(Object.fromEntries(names.map((name, index) => [`configs/${name}.yaml`, key(`k${index}`)]))),
    );
    expect(config.keys.map((each) => config.lane(each).vendor)).toEqual(["amd", "pear"]);
  });

  it("counts a key as a lane by its rows, not by its name or comments", async () => {
    const fixed = `${key("agentic-by-name", undefined, { scenario: "fixed-seq-len" })}    # agentic-coding:\n`;
    const empty = "empty:\n  scenarios:\n    agentic-coding: []\n";
    const { keys, allKeys } = await master(`# note\n${key("a")}${fixed}${empty}`);
    expect([keys, allKeys]).toEqual([["a"], ["a", "agentic-by-name", "empty"]]);
  });

  it("reads fixed-sequence rows from before there were scenarios", async () => {
    const text = key("a").replace("scenarios:\n    agentic-coding:", "seq-len-configs:");
    const fixed = await readMasterConfig(memoryTree({ "configs/nvidia-master.yaml": text }), "fixed-seq-len");
    expect([fixed.lane("a").rows[0].concs, (await master(text)).keys]).toEqual([[1], []]);
  });

  it("reads aliases across keys, and CRLF", async () => {
    const text = key("a", "&row { tp: 8, conc-list: [2] }") + key("b", "*row");
    expect((await master(text)).lane("b").rows[0].declared.agg.tp).toBe(8);
    expect((await master(key("a").replaceAll("\n", "\r\n"))).lane("a").rows[0].concs).toEqual([1]);
  });

  it("loses only the key that is broken", async () => {
    const config = await master(
      key("bad", "{ tp: 4, conc-list: [1") + key("wrong", "{ tp: many, conc-list: [1] }") + key("good"),
    );
    expect(config.keys).toEqual(["bad", "wrong", "good"]);
    expect(() => config.lane("bad")).toThrow(/cannot be read as YAML/);
    expect(() => config.lane("wrong")).toThrow(/search-space\.0\.tp/);
    expect(config.lane("good").rows).toHaveLength(1);
  });

  it.each([
    ["{ tp: 2, conc-start: 4, conc-end: 20 }", { concs: [4, 8, 16, 20] }],
    ["{ tp: 2, conc-list: [1], offloading: cpu }", { kvOffloading: "cpu", legacyOffloading: true }],
    ["{ tp: 2, conc-list: [1], kv-offloading: dram, kv-offload-backend: hicache }", { kvBackend: { name: "hicache" } }],
    [
      "{ conc-list: [1], prefill: { tp: 8, additional-settings: [A=1] }, decode: { tp: 8, num-worker: 0, additional-settings: [A=2=3] } }",
      { declared: { agg: { tp: 8, workers: 1 } }, settings: { A: "2=3" } },
    ],
  ])("reads the row %s", async (row, expected) => {
    expect((await master(key("a", row))).lane("a").rows[0]).toMatchObject(expected);
  });

  it("gives a row its share of the node's memory, in exact arithmetic", async () => {
    const row = "{ tp: 4, conc-list: [1], kv-offloading: dram }";
    const tree = memoryTree({
      "configs/nvidia-master.yaml": key("a", row, { block: "dram-utilization: 0.80\n      " }),
      "configs/runners.yaml": "clusters:\n  gb300-lab: { gpus-per-node: 8, available-cpu-dram-mib: 2_964_436 }\n",
    });
    const lane = (await readMasterConfig(tree)).lane("a");
    expect(dramBudgetGb(await readCluster(tree, lane), lane, lane.rows[0])).toBe(1199);
  });
});
