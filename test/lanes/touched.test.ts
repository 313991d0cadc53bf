import { describe, expect, it } from "vitest";
import { possiblyTouched } from "../../src/lanes/touched.ts";
import { TransientLaneError } from "../../src/model/errors.ts";
import { readMasterConfig } from "../../src/upstream/master-config.ts";
import { memoryTree } from "../support/memory-tree.ts";

// An invented script lane, heron, and an invented recipe lane, wren.
const MASTER = "configs/nvidia-master.yaml";
const SCRIPTS = "benchmarks/single_node/agentic";
const entry = (key, row = "") => `${key}:
  { image: e, model: acme/${key}, model-prefix: ${key}, precision: fp4, framework: sglang, runner: "cluster:b200-lab",
    scenarios: { agentic-coding: [{ search-space: [{ tp: 4, conc-list: [4]${row} }] }] } }\n`;
const FILES = {
  [MASTER]: entry("heron") + entry("wren", ", srt-recipe: recipes/wren.yaml"),
  "configs/runners.yaml": "clusters: {}\n",
  [`${SCRIPTS}/heron_fp4_b200.sh`]: "source ./tuning.sh\nsource ./later.sh\n",
  [`${SCRIPTS}/tuning.sh`]: "true\n",
  "recipes/wren.yaml": "setup_script: patch.sh\n",
};

function touchedBetween(before, after, keys = ["heron", "wren"]) {
  const trees = { before, after };
  const upstream = {
    repository: { tree: async (commit) => trees[commit] },
    reader: { masterAt: (commit) => readMasterConfig(trees[commit]) },
  };
  return possiblyTouched(upstream, keys, "before", "after");
}

describe("the lanes that a pull request may touch", () => {
  it.each([
    ["a file that no lane reads", { "README.md": "hello" }, []],
    ["one key", { [MASTER]: FILES[MASTER].replace("acme/wren", "acme/other") }, ["wren"]],
    ["the removal of a key", { [MASTER]: entry("heron") }, ["wren"]],
    ["a recipe", { "recipes/wren.yaml": "{}" }, ["wren"]],
    ["a file that a script names", { [`${SCRIPTS}/tuning.sh`]: "false\n" }, ["heron"]],
    ["a named file that is new", { [`${SCRIPTS}/later.sh`]: "true\n" }, ["heron"]],
    ["a script that would be preferred", { [`${SCRIPTS}/heron_fp4_b200_sglang.sh`]: "true\n" }, ["heron"]],
    ["a new setup script", { "benchmarks/multi_node/srt-slurm-recipes/configs/patch.sh": "true\n" }, ["wren"]],
    ["a new file in a listed folder", { "golden_al_distribution/wren.yaml": "{}" }, ["wren"]],
    ["a file that all read", { "configs/runners.yaml": "{}" }, ["heron", "wren"]],
  ])("after %s, in either direction", async (_, edit, touched) => {
    const [plain, edited] = [memoryTree(FILES), memoryTree({ ...FILES, ...edit })];
    expect(await touchedBetween(plain, edited)).toEqual(touched);
    expect(await touchedBetween(edited, plain)).toEqual(touched);
  });

  it("include a lane whose files could not be read, and that is not remembered", async () => {
    const files = { ...FILES, [`${SCRIPTS}/heron_fp4_b200.sh`]: "source ./tuning.sh # unread\n" };
    const tree = memoryTree(files);
    const failing = {
      ...tree,
      read: (path) => (path.endsWith(".sh") ? Promise.reject(new TransientLaneError("down")) : tree.read(path)),
    };
    expect(await touchedBetween(failing, tree, ["heron"])).toEqual(["heron"]);
    const edited = memoryTree({ ...files, [`${SCRIPTS}/tuning.sh`]: "false\n" });
    expect(await touchedBetween(tree, edited, ["heron"])).toEqual(["heron"]);
  });
});
