import { describe, expect, it } from "vitest";
import { rulesCheck } from "../../src/checks/rules.ts";
import { topologyCheck } from "../../src/checks/topology.ts";
import { loadPipeline } from "../../src/workspace/pipeline.ts";
import { aLane, aLaunch, anOutput, aPage, aPoint, aWorker } from "../support/builders.ts";

const pipeline = loadPipeline();
const declared = (more) => ({ workers: 1, tp: 4, ep: 1, dpAttention: false, pp: 1, dcp: 1, pcp: 1, ...more });
const worker = (text, more) => aWorker({ args: text.split(/ (?=--)/).map((arg) => arg.split(" ")), ...more });
const outputOf = (point, engine = "sglang") =>
  anOutput({ pages: [aPage({ lanes: [aLane({ engine, points: [aPoint(point)] })] })] });

describe("the topology check", () => {
  const messages = (point, engine) =>
    topologyCheck.run({ output: outputOf(point, engine), pipeline }).findings.map(({ message }) => message);

  it.each([
    ["sglang", "--tp 4", {}, undefined],
    ["sglang", "--tp 4 --moe-a2a-backend deepep", { ep: 4 }, undefined],
    ["sglang", "--tp 4", { ep: 4 }, /declares EP4.*launches EP1/],
    ["sglang", "--tp 8 --attn-cp-size 8", { tp: 1, pcp: 8 }, undefined],
    ["sglang", "--tp 8", {}, /declares TP4.*launches TP8/],
    ["sglang", "--tp 4 --dp 4 --enable-dp-attention", {}, /declares no DP attention/],
    ["sglang", "--tp 4", { dpAttention: true }, /declares DP attention/],
    ["sglang", "--tensor-parallel-size 4", { dpAttention: true }, /declares DP attention/],
    ["vllm", "--tensor-parallel-size 4", { dpAttention: true }, /declares DP attention/],
    ["vllm", "--data-parallel-size 4", { tp: 1, workers: 4 }, undefined],
    ["vllm", "--tensor-parallel-size 4 --prefill-context-parallel-size 2", { pcp: 2 }, undefined],
    ["sglang", "--tp 1 --enable-dp-attention", { tp: 1, dpAttention: true }, undefined],
    ["sglang", "--tp 4", { workers: 2 }, /declares 2 workers.*launches 1 worker/],
    ["vllm", "--tensor-parallel-size 1 --data-parallel-size 4", { dpAttention: true }, undefined],
    ["vllm", "--tensor-parallel-size 4 --data-parallel-size 2", { workers: 2 }, undefined],
  ])("%s %s against %j", (engine, args, row, expected) => {
    const found = messages(
      { declared: { agg: declared(row) }, launch: aLaunch({ processes: [worker(args)] }) },
      engine,
    );
    expect(found).toEqual(expected ? [expect.stringMatching(expected)] : []);
  });

  it("compares roles in any order", () => {
    const launch = aLaunch({
      processes: [worker("--tp 4", { role: "prefill" }), worker("--tp 4", { role: "decode" })],
    });
    expect(messages({ declared: { decode: declared(), prefill: declared() }, launch })).toEqual([]);
    expect(messages({ declared: { agg: declared() }, launch })).toEqual([
      expect.stringContaining("declares agg workers"),
    ]);
  });
});

describe("the rules check", () => {
  it("finds a workspace's rule that matches nothing, and only remarks on a packaged one", () => {
    const rules = [{ id: "mine", action: "keep", match: ["--gone"] }, ...pipeline.settings.rules];
    const result = rulesCheck.run({
      output: anOutput(),
      pipeline: { ...pipeline, settings: { ...pipeline.settings, rules } },
      rulesUsed: new Set(),
    });
    expect(result.findings).toMatchObject([{ code: "rule-unused", message: expect.stringContaining("mine") }]);
    expect(result.remarks).toEqual([expect.stringContaining("telemetry")]);
  });

  it("finds a kept setting that looks like simulation, until a note names it", () => {
    const processes = [aWorker({ env: { ENGINE_SIM_DRAW: "1", SIMPLE_MODE: "1" } })];
    const run = (notes) =>
      rulesCheck.run({ output: outputOf({ launch: aLaunch({ processes, notes }) }), pipeline, rulesUsed: undefined });
    expect(run([]).findings).toMatchObject([
      { code: "suspect-setting", message: expect.stringContaining("ENGINE_SIM_DRAW") },
    ]);
    expect(run([{ code: "x", text: "ENGINE_SIM_DRAW is harmless." }])).toMatchObject({
      findings: [],
      unchecked: [{ subject: "unused rules" }],
    });
  });
});
