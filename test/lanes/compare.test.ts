import { describe, expect, it } from "vitest";
import { hasSameInputs } from "../../src/lanes/compare.ts";
import { laneInputs } from "../../src/lanes/reader.ts";
import { readMasterConfig } from "../../src/upstream/master-config.ts";
import { memoryTree } from "../support/memory-tree.ts";
import { lanesAsFiles } from "../support/upstream.ts";

// An invented script lane.
const [RUNNERS, WORKFLOW] = ["configs/runners.yaml", ".github/workflows/benchmark-tmpl.yml"];
const SWEEP = ".github/workflows/run-sweep.yml";
const FILES = {
  "configs/nvidia-master.yaml": `heron:
  { image: e, model: acme/heron, model-prefix: heron, precision: fp4, framework: sglang, runner: "cluster:b200-lab",
    scenarios: { agentic-coding: [{ search-space: [{ tp: 4, conc-list: [4] }] }] } }\n`,
  [RUNNERS]: "clusters:\n  b200-lab: { gpus-per-node: 8 }\n",
  [WORKFLOW]: "env:\n  RATIO: 1\njobs:\n",
  [SWEEP]: "jobs:\n  sweep-agentic:\n",
};

describe("a lane's inputs", () => {
  it.each([
    ["another cluster", { [RUNNERS]: `${FILES[RUNNERS]}  h200-lab: { gpus-per-node: 4 }\n` }, true],
    ["its own cluster", { [RUNNERS]: FILES[RUNNERS].replace("8", "4") }, false],
    ["a runner table that does not parse", { [RUNNERS]: "clusters: [" }, false],
    ["the workflow's steps", { [WORKFLOW]: `${FILES[WORKFLOW]}  benchmark: {}\n` }, true],
    ["the workflow's variables", { [WORKFLOW]: FILES[WORKFLOW].replace("1", "2") }, false],
    ["another job of the sweep", { [SWEEP]: `${FILES[SWEEP]}  report:\n` }, true],
    ["what the sweep hands to its jobs", { [SWEEP]: `${FILES[SWEEP]}      spec-decoding: none\n` }, false],
    ["the library", { "benchmarks/benchmark_lib.sh": "true\n" }, false],
  ])("after an edit to %s", async (_, edit, isSame) => {
    const trees = { before: memoryTree(FILES), after: memoryTree({ ...FILES, ...edit }) };
    const source = {
      repository: { tree: async (commit) => trees[commit] },
      reader: { masterAt: (commit) => readMasterConfig(trees[commit]), isUnaffected: async () => false },
    };
    expect(await hasSameInputs(source, "heron", "before", "after", "all")).toBe(isSame);
  });

  it("include the code that decides a recipe's synthetic acceptance", async () => {
    const code = "inferencex-e2e/infx/srt_slurm/synthetic_acceptance.py";
    const tree = memoryTree({ ...lanesAsFiles({ "heron-b300": {} }), [code]: "" });
    const lane = (await readMasterConfig(tree)).lane("heron-b300");
    expect((await laneInputs(tree, lane)).shared).toContain(code);
  });
});
