import { expect, test } from "vitest";
import { benchmarkJobOf } from "../../src/sync/overlay/use-jobs.ts";

test.each([
  ["dyn-sgl", "dynamo-sglang", "(TP4)"],
  ["sgl-router", "sgl-router", "(TP4)"],
  ["tokenspeed", "tokenspeed", "TP1 mtp dram KV offload kvstore"],
  ["tilert", "tilert", "4P (TP2/EP2/DPA) x 1D (TP32/EP32/DPA) mtp"],
])("a job of %s belongs to the framework %s", (named, framework, deployment) => {
  const name = `agentic / / p1 | heron fp4 cluster:b300-lab ${named} ${deployment} c4`;
  expect(benchmarkJobOf({ id: "1", name, conclusion: "success" })).toMatchObject({
    lane: `heron fp4 cluster:b300-lab ${framework}`,
    deployment,
    concs: [4],
  });
});
