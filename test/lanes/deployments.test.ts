import { describe, expect, it } from "vitest";
import { intoDeployments } from "../../src/lanes/deployments.ts";
import { engineById } from "../../src/launch/engines/index.ts";
import { aLaunch, aPoint, aProvenance, aWorker } from "../support/builders.ts";

const argsOf = (text) => text.split(/ (?=--)/).map((arg) => arg.split(" "));
const worker = (text, more) => aWorker({ args: argsOf(text), ...more });

function point(row, conc, processes, kv = "none") {
  const { deploymentId, deployment, detail, gpus, ...rest } = aPoint();
  return { ...rest, concs: [conc], provenance: aProvenance({ row }), launch: aLaunch({ processes, kv }) };
}

const labelled = (points, engine = "sglang") => intoDeployments("k", points, engineById(engine));
const titles = (points) => labelled(points).map(({ deploymentId, detail }) => `${deploymentId} ${detail}`);

describe("deployments", () => {
  it.each([
    ["sglang", "--tp 2 --ep-size 2", "Agg TP2·EP2"],
    ["sglang", "--tp 8 --dp 8 --ep-size 8 --enable-dp-attention", "Agg DEP8"],
    ["sglang", "--tp 16 --dp 2 --ep-size 16 --enable-dp-attention", "Agg TP16·DPA2·EP16"],
    ["sglang", "--tp 1 --pp-size 4", "Agg PP4"],
    ["sglang", "--tp 8 --dcp-size 8", "Agg TP8"],
    ["vllm", "--tensor-parallel-size 8 --decode-context-parallel-size 8", "Agg TP8·DCP8"],
    ["vllm", "--tensor-parallel-size 8 --data-parallel-size 4 --enable-expert-parallel", "Agg TP8·DP4·EP32"],
    ["vllm", "--data-parallel-size 8 --enable-expert-parallel", "Agg DEP8"],
    ["vllm", "--data-parallel-size 8", "Agg DP8"],
  ])("labels %s %s as %s", (engine, args, label) => {
    expect(labelled([point(0, 1, [worker(args)])], engine)[0].deployment).toBe(label);
  });

  it("shows SGLang's DCP in the detail, and keeps the deployment whole", () => {
    const [plain, sharded] = ["--tp 8", "--tp 8 --dcp-size 8"];
    const pair = (prefill, decode) => [worker(prefill, { role: "prefill" }), worker(decode, { role: "decode" })];
    const launches = [[worker(plain)], [worker(sharded)], pair(sharded, sharded), pair(plain, sharded)];
    expect(titles(launches.map((processes, row) => point(row, row + 1, processes)))).toEqual([
      "k#0 no spec",
      "k#0 no spec · DCP8",
      "k#2 no spec · DCP8",
      "k#2 no spec · decode DCP8",
    ]);
  });

  it("takes speculation from the decode worker, and counts the GPUs in use", () => {
    const spec =
      "--speculative-algorithm EAGLE --speculative-num-steps 3 --speculative-eagle-topk 1 --speculative-num-draft-tokens 4";
    const workers = [
      worker("--tp 2", { role: "prefill", count: 3, gpus: 2 }),
      worker(`--tp 8 ${spec}`, { role: "decode", nodes: 2, gpus: 8 }),
    ];
    expect(labelled([point(0, 1, workers)])[0]).toMatchObject({
      deployment: "Disagg 3P1D · prefill TP2 · decode TP8 (2 nodes)",
      detail: "MTP 3-1-4",
      gpus: 14,
    });
  });

  it("merges rows, and splits where a concurrency repeats: by tier, by a flag, or by row", () => {
    const plain = [worker("--tp 4")];
    expect(titles([point(2, 8, plain, "hicache"), point(1, 4, plain)])).toEqual(["k#1 no spec", "k#1 no spec"]);
    expect(titles([point(0, 4, plain), point(1, 4, plain, "hicache")])).toEqual([
      "k#0 no spec · measured with no KV offload",
      "k#1 no spec · measured with HiCache",
    ]);
    expect(titles([point(0, 4, plain), point(1, 4, [worker("--tp 4 --page-size 64")])])).toEqual([
      "k#0 no spec · --page-size unset",
      "k#1 no spec · --page-size 64",
    ]);
    expect(titles([point(0, 4, plain), point(1, 4, plain)])).toEqual(["k#0 no spec · row 0", "k#1 no spec · row 1"]);
  });

  it("keeps ids apart when one row has two shapes", () => {
    expect(titles([point(0, 1, [worker("--tp 4")]), point(0, 2, [worker("--tp 8")])])).toEqual([
      "k#0 no spec",
      "k#0.2 no spec",
    ]);
  });
});
