import { expect, test } from "vitest";
import { goldenLength } from "../../src/upstream/golden.ts";
import { loadPipeline } from "../../src/workspace/pipeline.ts";
import { memoryTree } from "../support/memory-tree.ts";

const { acceptance } = loadPipeline();

// The lengths are invented.
function lookUp(curves, model, draft, more = {}) {
  const files = Object.entries(curves).map(([name, value]) => [
    `infx/golden_al_distribution/${name}.yaml`,
    name === "identities" ? value : `source_run: x\nm: {thinking_off: {3: 1.1}, thinking_on: {3: ${value}}}`,
  ]);
  const tree = memoryTree({ "configs/nvidia-master.yaml": "", ...Object.fromEntries(files), ...more });
  return goldenLength(tree, model, { draftLength: 3, ...draft }, acceptance);
}

test.each([
  ["heron", { method: "nextn" }, "heron_mtp"],
  ["minimaxm3", { method: "eagle" }, "minimaxm3_eagle3"],
  ["minimaxm3", { method: "eagle3", draftModel: "acme/Draft-GQA" }, "minimaxm3_eagle3_gqa"],
  ["dsv4", { method: "dspark" }, "dsv4-pro-0813-dspark"],
])("without identities, %s with %j reads %s", async (model, draft, name) => {
  expect(await lookUp({ [name]: "3.0" }, model, draft)).toBe(3);
});

const IDENTIFIED = {
  identities: `
plain: {select: {model_prefixes: [heron], method: dspark}}
block: {select: {model_prefixes: [heron], method: dspark, verify: block}}
fp8: {select: {model_prefixes: [heron], method: dspark, draft_kv_cache_dtype: fp8}}`,
  plain: 2.1,
  block: 2.2,
  fp8: 2.3,
};

test.each([
  [{}, 2.1],
  [{ verifier: "block" }, 2.2],
  [{ kvCacheDtype: "fp8_e4m3" }, 2.3],
])("the most specific identity wins for %j", async (facts, length) => {
  expect(await lookUp(IDENTIFIED, "heron", { method: "dspark", ...facts })).toBe(length);
});

test.each([
  [{ verifier: "block", kvCacheDtype: "fp8" }, "block and fp8 both match"],
  [{ method: "mtp" }, "selects no curve"],
  [{ draftLength: 9 }, "no value for 9 draft tokens"],
])("says why %j has no length", async (facts, message) => {
  await expect(lookUp(IDENTIFIED, "heron", { method: "dspark", ...facts })).rejects.toThrow(message);
});

test("adaptive verification is exempt unless upstream's launcher ignores it", async () => {
  const draft = { method: "dspark", adaptive: true };
  expect(await lookUp(IDENTIFIED, "heron", draft)).toBeUndefined();
  expect(await lookUp(IDENTIFIED, "heron", draft, { "infx/srt_slurm/synthetic_acceptance.py": "pass" })).toBe(2.1);
});
