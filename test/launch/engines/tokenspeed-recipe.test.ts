import { expect, test } from "vitest";
import { tokenspeed } from "../../../src/launch/engines/tokenspeed.ts";
import { aWorker } from "../../support/builders.ts";
import { CHECKPOINT, find, line, render, role } from "../recipe/support.ts";

const frontend = { type: "smg", enable_multiple_frontends: false, args: { policy: "round_robin" } };
const launch = (roles, { recipe, ...more } = {}) =>
  render({ recipe: { engine: "tokenspeed", frontend, roles, ...recipe }, lane: { framework: "tokenspeed" }, ...more });
const worker = (text) => aWorker({ args: text.split(/ (?=--)/).map((arg) => arg.split(" ")) });

test("a lone worker dials the gateway, which starts first", async () => {
  const args = { "served-model-name": "heron", "attn-tp-size": 4, "kv-events-config": { enable: true } };
  const result = await launch({ agg: role({ args }) });
  expect(result.processes.map(line)).toEqual([
    `smg launch --host 0.0.0.0 --port 8000 --backend tokenspeed --model ${CHECKPOINT} ` +
      `--model-alias heron=${CHECKPOINT} --policy round_robin --worker-urls tcp://127.0.0.1:31000`,
    `python3 -m tokenspeed.cli serve --headless --model ${CHECKPOINT} --served-model-name heron --host 127.0.0.1 ` +
      "--port 10000 --dist-init-addr 127.0.0.1:20000 --data-parallel-address 127.0.0.1 --data-parallel-rpc-port 31000 " +
      '--attn-tp-size 4 --kv-events-config {"enable":true}',
  ]);
});

test("prefill and decode each dial a port of the head node", async () => {
  const result = await launch({ prefill: role(), decode: role({ nodes: 2 }) });
  expect(line(find(result, "router"))).toContain("--prefill tcp://$HEAD_IP:31000 --decode tcp://$HEAD_IP:31001");
  expect(line(find(result, "decode"))).toContain(
    "--dist-init-addr $DECODE_HEAD_IP:20000 --nnodes 2 --node-rank $NODE_RANK --disaggregation-mode decode " +
      "--data-parallel-address $HEAD_IP --data-parallel-rpc-port 31001",
  );
});

test("forced acceptance is disclosed with its greedy sampling, and the recipe's sampling stays", async () => {
  const args = { "speculative-algorithm": "MTP", "speculative-num-steps": 3, "sampling-backend": "triton" };
  const files = { "golden_al_distribution/heron_mtp.yaml": "heron: {thinking_on: {3: 2.75}}" };
  const result = await launch({ agg: role({ args }) }, { files, row: { "spec-decoding": "mtp" } });
  expect(result.syntheticAcceptance).toBe(2.75);
  expect(result.notes).toEqual([{ code: "synthetic-sampling", text: expect.stringContaining("greedy") }]);
  expect(line(find(result, "agg"))).toContain("--sampling-backend triton");
  expect(tokenspeed.withoutAcceptance(worker("--tp 4 --synthetic-acceptance-length 2.5"))).toMatchObject({
    length: 2.5,
    worker: { args: [["--tp", "4"]] },
  });
});

test.each([
  ["--attn-tp-size 4 --ep-size 4", { tp: 4, ep: 4, dp: 1, gpus: 4 }, "kvstore"],
  ["--data-parallel-size 4 --enable-expert-parallel --disable-kvstore", { tp: 4, ep: 4, dp: 4, gpus: 4 }, "none"],
  ["--world-size 8 --kvstore-storage-backend mooncake", { tp: 8, ep: 1, gpus: 8 }, "mooncake"],
])("%s is %j with the tier %s", (text, topology, kv) => {
  expect(tokenspeed.topology(worker(text), [])).toMatchObject(topology);
  expect(tokenspeed.kvTier({ processes: [worker(text)] })).toBe(kv);
});

test.each([
  [{ agg: role({ workers: 2 }) }, {}, "more than one TokenSpeed worker"],
  [{ agg: role() }, { frontend: { type: "smg" } }, "one smg frontend"],
  [{ agg: role() }, { frontend: { type: "dynamo" } }, "the frontend dynamo for TokenSpeed"],
])("%j with %j is refused", async (roles, recipe, reason) => {
  await expect(launch(roles, { recipe })).rejects.toThrow(reason);
});

test.each([
  [
    "vllm",
    { agg: role({ workers: 2, gpus: 2 }) },
    "--worker-urls http://$AGG_0_HEAD_IP:30000 http://$AGG_1_HEAD_IP:30032",
  ],
  [
    "sglang",
    { prefill: role(), decode: role() },
    "--pd-disaggregation --prefill http://$PREFILL_0_HEAD_IP:30000 8998 --decode http://$DECODE_0_HEAD_IP:30000",
  ],
])("the gateway starts after %s workers, and reaches them over HTTP", async (engine, roles, addresses) => {
  const { processes } = await launch(roles, { recipe: { engine }, lane: { framework: engine } });
  expect(line(processes.at(-1))).toBe(`smg launch --host 0.0.0.0 --port 8000 --policy round_robin ${addresses}`);
});

test("the gateway is refused in front of vLLM's prefill and decode workers", async () => {
  const options = { recipe: { engine: "vllm" }, lane: { framework: "vllm" } };
  await expect(launch({ prefill: role(), decode: role() }, options)).rejects.toThrow("smg over gRPC");
});
