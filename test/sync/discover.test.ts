import { expect, test } from "vitest";
import { discoverOverlays } from "../../src/sync/overlay/discover.ts";
import { loadPipeline } from "../../src/workspace/pipeline.ts";

const { upstream } = loadPipeline();
const swept = {
  number: 7,
  draft: false,
  baseBranch: "main",
  labels: ["full-sweep-fail-fast"],
};

test.each([
  ["a swept one", {}, {}, true],
  ["a draft", { draft: true }, {}, false],
  ["one without a sweep label", { labels: ["bug"] }, {}, false],
  ["one for another branch", { baseBranch: "next" }, {}, false],
  ["an included draft", { draft: true, labels: [] }, { include: [7, 8] }, true],
  ["an excluded one", {}, { include: [7], exclude: [7] }, false],
])("%s", async (_, pull, lists, isFound) => {
  const github = { openPullRequests: async () => [{ ...swept, ...pull }] };
  const pipeline = { upstream: { ...upstream, discover: { ...upstream.discover, ...lists } } };
  expect(await discoverOverlays(github, pipeline)).toEqual(isFound ? [7] : []);
});
