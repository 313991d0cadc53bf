import { expect, test } from "vitest";
import { refuseUnattributed, selectLanes, settingsOf } from "../../src/targets/select.ts";
import { loadPipeline } from "../../src/workspace/pipeline.ts";
import { aLane, anOutput, aPage, aPoint } from "../support/builders.ts";

const output = anOutput({
  pages: [
    aPage({ lanes: [aLane({ key: "sglang-b300" }), aLane({ key: "sglang-amd", vendor: "amd", hardware: "mi355x" })] }),
    aPage({ id: "ibis", lanes: [aLane({ key: "vllm-b300", engine: "vllm", modelPrefix: "ibis" })] }),
  ],
});

function keysOf({ pages }) {
  return pages.map(({ lanes }) => lanes.map(({ key }) => key));
}

test.each([
  [{}, {}, [["sglang-b300", "sglang-amd"], ["vllm-b300"]]],
  [{ engine: ["sglang", "vllm"], hardware: ["b*"] }, {}, [["sglang-b300"], ["vllm-b300"]]],
  [{ page: ["ibis"], vendor: [] }, {}, [["vllm-b300"]]],
  [{}, { lane: ["*-amd"], page: ["ibis"] }, [["sglang-b300"]]],
])("include %j and exclude %j", (include, exclude, keys) => {
  expect(keysOf(selectLanes(output, { include, exclude }))).toEqual(keys);
});

test("the cookbook takes SGLang on NVIDIA by default", () => {
  expect(keysOf(selectLanes(output, settingsOf(loadPipeline(), "sglang-cookbook")))).toEqual([["sglang-b300"]]);
});

test("one unattributed point refuses its lane", () => {
  const lanes = [aLane({ key: "good" }), aLane({ key: "bad", points: [aPoint(), aPoint({ status: "unattributed" })] })];
  const result = refuseUnattributed(anOutput({ pages: [aPage({ lanes })] }));
  expect(keysOf(result.output)).toEqual([["good"]]);
  expect(result.refused).toEqual([{ page: "heron", lane: "bad", reason: expect.stringContaining("--git-only") }]);
});
