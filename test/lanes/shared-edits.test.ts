import { expect, test } from "vitest";
import { openComputationCache } from "../../src/lanes/cache.ts";
import { sharedEditJudge } from "../../src/lanes/shared-edits.ts";
import { loadPipeline } from "../../src/workspace/pipeline.ts";
import { aLaneConfig, LAUNCHER, launcherWith, treeWith } from "../launch/script/support.ts";

// An invented script lane.
const [LIBRARY, SCRIPT] = ["benchmarks/benchmark_lib.sh", "benchmarks/single_node/agentic/heron_fp4_b300.sh"];
const library = ({ top = "", called = "1", indirect = "1", computed = "1", unused = "1" }) => ({
  [LIBRARY]: `${top}
called() { indirect; echo ${called}; }
indirect() { echo ${indirect}; }
tune_for_b300() { echo ${computed}; }
unused() { echo ${unused}; }
`,
});
const launcher = (lines, script = SCRIPT) => ({ [LAUNCHER]: launcherWith(lines, script) });
const BEFORE = {
  ...library({}),
  ...launcher("source runners/tools.sh"),
  "runners/tools.sh": "true",
  "runners/sourced.sh": "true",
  [SCRIPT]: 'source benchmark_lib.sh; source runners/sourced.sh; called; tune_for_$GPU "$PAGE"',
  "other.sh": "",
};
const pipeline = loadPipeline();

test.each([
  ["a function that nothing names", library({ unused: "2" }), true],
  ["a comment in the library", library({ top: "# new" }), true],
  ["a function that the script calls", library({ called: "2" }), false],
  ["a function that it calls through another", library({ indirect: "2" }), false],
  ["a function whose name it computes", library({ computed: "2" }), false],
  ["the library's top level", library({ top: "export PAGE=2" }), false],
  ["another model's branch of the launcher", launcher("if [[ $MODEL_PREFIX == egret ]]; then export PAGE=2; fi"), true],
  ["a variable that the script never names", launcher("export UNRELATED=2"), true],
  ["a variable that the script names", launcher("export PAGE=2"), false],
  ["a setting of the engine", launcher("export SGLANG_INVENTED=2"), false],
  ["the script that the launcher picks", launcher("", "other.sh"), false],
  ["the launcher, so that it fails", launcher("exit 1"), false],
  ["a file that the launcher sources, to no effect", { "runners/tools.sh": "export UNRELATED=2" }, true],
  ["a file that the launcher sources, with an effect", { "runners/tools.sh": "export PAGE=2" }, false],
  ["a file of the launcher's folder that the script sources", { "runners/sourced.sh": "PAGE=2" }, false],
  ["a file of another kind", { "benchmarks/runtime_settings.sh": "true" }, false],
])("an edit to %s", async (_, edit, isUnaffected) => {
  const trees = { before: treeWith(BEFORE), after: treeWith({ ...BEFORE, ...edit }) };
  const judge = sharedEditJudge({ tree: async (commit) => trees[commit] }, openComputationCache(), pipeline);
  expect(await judge(aLaneConfig(), "before", "after", Object.keys(edit))).toBe(isUnaffected);
});

test.each([
  ["to no effect", "UNRELATED", true],
  ["and sets a variable of the script", "PAGE", false],
])("an edit to a function of the library that only the launcher calls, %s", async (_, variable, isUnaffected) => {
  const calling = { ...BEFORE, ...launcher("source benchmarks/benchmark_lib.sh; unused") };
  const edit = library({ unused: `1; export ${variable}=2` });
  const trees = { before: treeWith(calling), after: treeWith({ ...calling, ...edit }) };
  const judge = sharedEditJudge({ tree: async (commit) => trees[commit] }, openComputationCache(), pipeline);
  expect(await judge(aLaneConfig(), "before", "after", [LIBRARY])).toBe(isUnaffected);
});
