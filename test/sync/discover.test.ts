import { expect, test } from "vitest";
import { discoverOverlays } from "../../src/sync/overlay/discover.ts";
import { loadPipeline } from "../../src/workspace/pipeline.ts";

const { upstream } = loadPipeline();
const swept = {
  number: 7,
  draft: false,
  baseBranch: "main",
  labels: ["full-sweep-fail-fast"],
  files: ["configs/amd-master.yaml"],
};

test.each([
  ["a swept change to a master config", {}, {}, true],
  [
    "a recipe in today's layout",
    { files: ["inferencex-e2e/benchmarks/multi_node/srt-slurm-recipes/a.yaml"] },
    {},
    true,
  ],
  ["one with too many files to list", { files: undefined }, {}, true],
  ["a draft", { draft: true }, {}, false],
  ["one without a sweep label", { labels: ["bug"] }, {}, false],
  ["one for another branch", { baseBranch: "next" }, {}, false],
  [
    "docs and fixed-sequence scripts",
    { files: ["configs/CONFIGS.md", "benchmarks/single_node/fixed_seq_len/a.sh"] },
    {},
    false,
  ],
  ["an included draft", { draft: true, labels: [] }, { include: [7, 8] }, true],
  ["an excluded one", {}, { include: [7], exclude: [7] }, false],
])("%s", async (_, pull, lists, isFound) => {
  const github = { openPullRequests: async () => [{ ...swept, ...pull }] };
  const pipeline = { upstream: { ...upstream, discover: { ...upstream.discover, ...lists } } };
  expect(await discoverOverlays(github, pipeline)).toEqual(isFound ? [7] : []);
});
