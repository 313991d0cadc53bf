import { expect, test } from "vitest";
import { CHECKPOINT, find, line, render, role } from "../recipe/support.ts";

function launch(roles, { engine, ...dynamo } = {}) {
  const recipe = {
    engine: { type: "vllm", connector: null, ...engine },
    frontend: { enable_multiple_frontends: false },
    dynamo: { sidecar: true, sidecar_args: ["--dyn-tool-call-parser", "heron"], ...dynamo },
    roles,
  };
  return render({ recipe, lane: { framework: "dynamo-vllm" } });
}

const sidecars = ({ processes }) => processes.filter(({ kind }) => kind === "sidecar");
const LISTEN = `--served-model-name ${CHECKPOINT} --host 0.0.0.0 --port 30000 --grpc-port 19000`;

test("a worker on one node runs the Rust server, and its sidecar starts after it", async () => {
  const result = await launch({ agg: role({ args: { "data-parallel-size": 4, "reasoning-parser": "None" } }) });
  expect(result.processes.map(({ kind }) => kind)).toEqual(["etcd", "frontend", "worker", "sidecar"]);
  expect(line(find(result, "agg"))).toBe(
    `vllm-rs serve ${CHECKPOINT} ${LISTEN} --data-parallel-size-local 4 --data-parallel-address $AGG_HEAD_IP ` +
      "--data-parallel-rpc-port 8400 --data-parallel-size 4 --reasoning-parser None",
  );
  expect(find(result, "agg").env.VLLM_PLUGINS).toBe("");
  expect(line(find(result, "sidecar"))).toBe(
    "python3 -m dynamo.vllm.sidecar --grpc-endpoint 127.0.0.1:19000 --dyn-tool-call-parser heron",
  );
  expect(find(result, "sidecar")).toMatchObject({ count: 1, env: { ETCD_ENDPOINTS: "http://$ETCD_IP:2379" } });
});

test("data-parallel ranks on several nodes have a sidecar on each", async () => {
  const args = { "data-parallel-size": 8, "reasoning-parser": "none" };
  const result = await launch({ agg: role({ nodes: 2, args, kv_events: true, env: { VLLM_PLUGINS: "mine" } }) });
  const worker = find(result, "agg");
  expect(worker.cmd).toBe(`python3 -m vllm.entrypoints.cli.main serve ${CHECKPOINT}`);
  expect(line(worker)).toMatch(/--data-parallel-start-rank .* --data-parallel-hybrid-lb .*"tcp:\/\/\$NODE_IP:5557"/);
  expect(line(worker)).not.toContain("--reasoning-parser");
  expect(worker.env).toMatchObject({ VLLM_USE_RUST_FRONTEND: "1", VLLM_PLUGINS: "mine" });
  expect(sidecars(result)).toMatchObject([{ count: 2, placement: expect.stringContaining("on every node") }]);
});

test("a replica on several nodes has one, and headless other ranks", async () => {
  const result = await launch({ agg: role({ nodes: 2, args: { "tensor-parallel-size": 8, "master-port": 1 } }) });
  const worker = find(result, "agg");
  expect(line(worker)).toContain("--node-rank $NODE_RANK --distributed-executor-backend mp --master-port 20000");
  expect(worker.otherRanks).toEqual({ add: [["--headless"]], drop: ["--host", "--port", "--grpc-port"] });
  expect(sidecars(result)).toMatchObject([{ count: 1, placement: expect.stringContaining("on the first node") }]);
});

test("workers that share a node agree with their sidecars on a port", async () => {
  const roles = { prefill: role({ workers: 2, gpus: 2 }), decode: role() };
  const result = await launch(roles, { sidecar_binary: "/opt/sidecar", sidecar_args: [] });
  const port = "LOCAL_GRPC_PORT=$((19000 + $LOCAL_WORKER_RANK))";
  expect(find(result, "prefill").preamble).toContain(port);
  expect(sidecars(result).map((each) => [each.count, each.preamble, line(each)])).toEqual([
    [
      2,
      [port],
      "/opt/sidecar --grpc-endpoint 127.0.0.1:$LOCAL_GRPC_PORT --disaggregation-mode prefill --component prefill",
    ],
    [1, undefined, "/opt/sidecar --grpc-endpoint 127.0.0.1:19000 --disaggregation-mode decode"],
  ]);
});

test.each([
  [{ "tensor-parallel-size": 8, "data-parallel-size": 2 }, {}],
  [{ "data-parallel-size": 16 }, { dp_launch_mode: "per_gpu" }],
])("refuses %j with %j", async (args, engine) => {
  await expect(launch({ agg: role({ nodes: 4, args }) }, { engine })).rejects.toThrow("sidecar mode is modelled only");
});
