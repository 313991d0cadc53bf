import { expect, test } from "vitest";
import { intoDeployments } from "../../../src/lanes/deployments.ts";
import { tilert } from "../../../src/launch/engines/tilert.ts";
import { aPoint } from "../../support/builders.ts";
import { CHECKPOINT, find, line, render, role } from "../recipe/support.ts";

const SNAPSHOT = "/cache/models--acme--Heron-FP4/snapshots/0123abcd";
const row = {
  "spec-decoding": "mtp",
  prefill: { tp: 4, "additional-settings": ["PREFILL_IMAGE=acme/prefill:v2"] },
  decode: { tp: 4 },
};

function launch({ prefill, decode, router } = {}) {
  const prefillArgs = {
    "kv-transfer-config": '{"kv_connector":"TileRTConnector"}',
    "speculative-config": '{"method":"dspark","num_speculative_tokens":1}',
  };
  const recipe = {
    frontend: { type: "tilert-router", enable_multiple_frontends: false, args: router ?? {} },
    roles: {
      prefill: role({ engine: "vllm", args: prefillArgs, ...prefill }),
      decode: role({ engine: "tilert", args: { model: "heron", "with-mtp": true, "num-mtp": 3 }, ...decode }),
    },
  };
  const files = { "golden_al_distribution/heron_mtp.yaml": "heron: {thinking_on: {3: 2.75}}" };
  return render({ recipe, row, files, lane: { framework: "tilert" } });
}

test("vLLM prefills from the row's image, and the router has each decode worker's two ports", async () => {
  const result = await launch({ decode: { workers: 2 } });
  expect(find(result, "prefill")).toMatchObject({ cmd: `vllm serve ${CHECKPOINT}`, image: "acme/prefill:v2" });
  expect(find(result, "decode").image).toBeUndefined();
  expect(line(find(result, "decode"))).toBe(
    "python3 -m tilert.pd_vllm.decode_server --engine tilert --http-port $PORT --ctrl-port $LOCAL_TRANSFER_PORT " +
      "--model heron --with-mtp --num-mtp 3",
  );
  expect(line(find(result, "router"))).toBe(
    "python3 -m tilert.pd_vllm.pd_router --host 0.0.0.0 --port 8000 --vllm-url http://$PREFILL_0_HEAD_IP:30000 " +
      "--decode $DECODE_0_HEAD_IP:5400:30000 $DECODE_1_HEAD_IP:5401:30032",
  );
  expect(result.syntheticAcceptance).toBe(2.75);
});

test("the recipe's own image wins over the row's", async () => {
  expect(find(await launch({ prefill: { container: "acme/prefill:v3" } }), "prefill").image).toBe("acme/prefill:v3");
});

test("a wide decode worker meets by variables, behind the Rust front", async () => {
  const engine = { type: "tilert", multi_node_launch: "node-env" };
  const result = await launch({
    prefill: { workers: 2 },
    decode: { engine, nodes: 2, env: { TILERT_EP_BATCH: "4" } },
    router: { "rust-front": true },
  });
  expect(find(result, "decode").env).toMatchObject({
    TILERT_PD_NNODES: "2",
    TILERT_PD_NODE_RANK: "$NODE_RANK",
    TILERT_PD_RDZV: "$DECODE_HEAD_IP:20000",
  });
  const router = find(result, "router");
  expect(line(router)).toMatch(/^python3 -m \S+rs_front_sup python3 -m \S+pd_router --host \S+ --port 8000 --vllm-url/);
  expect(router.env.TILERT_ROUTER_P_URLS).toBe("http://$PREFILL_0_HEAD_IP:30000,http://$PREFILL_1_HEAD_IP:30032");
  const { deploymentId, deployment, detail, gpus, ...point } = aPoint({ launch: result });
  expect(intoDeployments("k", [point], tilert)).toMatchObject([
    { deployment: expect.stringContaining("decode DEP8 (2 nodes)"), detail: "DSpark 3", gpus: 12 },
  ]);
});

test.each([
  ["/model", "$MODEL_DIR"],
  [SNAPSHOT, "$MODEL_DIR"],
  ["/models/heron-converted", "$WEIGHTS_DIR"],
])("the weights in %s are read from %s", async (folder, placeholder) => {
  const result = await launch({ decode: { args: { "model-weights-dir": folder } } });
  expect(find(result, "decode").args.at(-1)).toEqual(["--model-weights-dir", placeholder]);
});

test("a forced length in the decode worker's variables is taken out", async () => {
  const decode = find(await launch({ decode: { env: { TILERT_SIMULATE_ACC_LEN: "2.5" } } }), "decode");
  const { worker, length } = tilert.withoutAcceptance(decode);
  expect([worker.env, length]).toEqual([{}, 2.5]);
});

test.each([
  [{ decode: { nodes: 2 } }, "multi_node_launch: node-env"],
  [{ prefill: { engine: "sglang" } }, "a sglang worker in a TileRT lane"],
])("%j is refused", async (change, reason) => {
  await expect(launch(change)).rejects.toThrow(reason);
});
