import { describe, expect, test } from "vitest";
import { CHECKPOINT, file, find, line, render, role } from "../recipe/support.ts";

function launch(type, roles, { engine, vendor, ...more } = {}) {
  const frontend = { type, enable_multiple_frontends: false };
  const recipe = { engine: { type: "vllm", connector: null, ...engine }, frontend, roles, ...more };
  return render({ recipe, vendor, lane: { framework: "vllm", router: { name: "vllm-router", version: "0.1.4" } } });
}

function transfer(worker) {
  return JSON.parse(worker.args.find(([flag]) => flag === "--kv-transfer-config")[1]);
}

const sizes = (tensor, data) => ({ "tensor-parallel-size": tensor, "data-parallel-size": data });
const COORDINATOR = "--data-parallel-address $AGG_HEAD_IP --data-parallel-rpc-port 8400";
const RANKS = "--master-addr $AGG_HEAD_IP --nnodes 4 --node-rank $NODE_RANK";

describe("a worker on four nodes", () => {
  test.each([
    [sizes(16, 1), {}, RANKS, undefined, true],
    [sizes(8, 2), {}, `${RANKS} ${COORDINATOR}`, undefined, true],
    [
      sizes(2, 8),
      {},
      `--data-parallel-size-local 2 --data-parallel-start-rank $LOCAL_START_RANK ${COORDINATOR} --data-parallel-hybrid-lb`,
      ["LOCAL_START_RANK=$((2 * $NODE_RANK))"],
      false,
    ],
    [sizes(4, 4), { dp_launch_mode: "per_gpu" }, `--data-parallel-rank $NODE_RANK ${COORDINATOR}`, undefined, false],
    [
      sizes(1, 16),
      { dp_launch_mode: "per_gpu" },
      `--data-parallel-rank $LOCAL_DATA_RANK ${COORDINATOR}`,
      ["LOCAL_DATA_RANK=$((4 * $NODE_RANK + $LOCAL_DP_RANK))", "export CUDA_VISIBLE_DEVICES=$LOCAL_DP_RANK"],
      false,
    ],
  ])("under Dynamo with %j %j", async (args, engine, flags, preamble, headless) => {
    const worker = find(await launch("dynamo", { agg: role({ nodes: 4, args }) }, { engine }), "agg");
    expect(line(worker)).toContain(`--request-plane tcp ${flags} --data-parallel-size`);
    expect(worker.preamble).toEqual(preamble);
    expect(worker.otherRanks).toEqual(headless ? { add: [["--headless"]], drop: [] } : undefined);
  });

  test("serves only on its first node without a router", async () => {
    const args = { ...sizes(8, 2), "api-server-count": 2, port: 1, headless: true };
    const worker = find(await launch("vllm", { agg: role({ nodes: 4, args }) }), "agg");
    expect(line(worker)).toBe(
      `vllm serve ${CHECKPOINT} --served-model-name ${CHECKPOINT} --host 0.0.0.0 --port 30000 ${RANKS}` +
        " --api-server-count 2 --data-parallel-size 2 --tensor-parallel-size 8",
    );
    expect(worker.otherRanks.drop).toEqual(["--host", "--port", "--api-server-count"]);
  });

  test("is refused when its sizes do not fit its GPUs", async () => {
    await expect(launch("dynamo", { agg: role({ nodes: 4, args: sizes(2, 2) }) })).rejects.toThrow(
      "need 4 GPUs, but it has 16",
    );
  });
});

describe("vLLM Router", () => {
  test("addresses the ranks of a one-node worker, and is installed", async () => {
    const result = await launch("vllm-router", { agg: role({ args: sizes(1, 4) }) }, { setup_script: "router.sh" });
    expect(line(find(result, "router"))).toBe(
      "vllm-router --host 0.0.0.0 --port 8000 --intra-node-data-parallel-size 4 --worker-startup-timeout-secs 1800" +
        " --worker-urls http://127.0.0.1:30000",
    );
    expect(result.install).toEqual(["pip install vllm-router==0.1.4"]);
  });

  test("lists every serving node, with the NIXL port of prefill", async () => {
    const roles = { prefill: role({ nodes: 2, args: sizes(1, 8) }), decode: role() };
    const result = await launch("vllm-router", roles, { engine: { connector: "nixl" } });
    expect(line(find(result, "router"))).toContain(
      "--prefill http://$PREFILL_0_HEAD_IP:30000 5400 --prefill http://$PREFILL_0_NODE_1_IP:30000 5400 --decode",
    );
    expect(find(result, "prefill").env.VLLM_NIXL_SIDE_CHANNEL_PORT).toBe("5400");
  });

  test("lets MoRI-IO workers register, each with its own ports and GPUs", async () => {
    const connectors = [
      { kv_connector: "MoRIIOConnector", kv_connector_extra_config: { backend: "rdma" } },
      { kv_connector: "Other" },
    ];
    const args = {
      "kv-transfer-config": { kv_connector: "MultiConnector", kv_connector_extra_config: { connectors } },
    };
    const roles = { prefill: role({ gpus: 2, args }), decode: role({ nodes: "colocate", gpus: 2 }) };
    const result = await launch("vllm-router", roles, {
      engine: { connector: "moriio", set_visible_devices: true },
      vendor: "amd",
    });
    expect(transfer(find(result, "prefill")).kv_connector_extra_config.connectors).toMatchObject([
      {
        kv_role: "kv_producer",
        kv_connector_extra_config: { backend: "rdma", http_port: "30000", proxy_ping_port: "8200" },
      },
      { kv_connector: "Other" },
    ]);
    expect(transfer(find(result, "decode")).kv_connector_extra_config).toMatchObject({
      http_port: "30032",
      handshake_port: "4916",
    });
    expect(find(result, "decode").preamble).toEqual(["export ROCR_VISIBLE_DEVICES=2,3"]);
    expect(line(find(result, "router"))).toMatch(/--vllm-discovery-address 0.0.0.0:8200 .* --vllm-pd-disaggregation$/);
  });

  test("is refused with a transfer that it cannot be told about", async () => {
    const engine = { connector: '{"kv_connector":"MooncakeConnector"}' };
    await expect(launch("vllm-router", { prefill: role(), decode: role() }, { engine })).rejects.toThrow(
      "over NIXL, MoRI-IO or Mooncake",
    );
  });

  test.each([
    [1, undefined, "--prefill http://$PREFILL_0_HEAD_IP:30000 8998 --decode"],
    [2, "$BOOTSTRAP_PORT", ":30000 8998 --prefill http://$PREFILL_1_HEAD_IP:30032 8999 --decode"],
  ])("over Mooncake is given the bootstrap ports of %i prefill workers", async (workers, variable, addresses) => {
    const roles = { prefill: role({ workers, gpus: 2 }), decode: role() };
    const result = await launch("vllm-router", roles, { engine: { connector: "mooncake" } });
    expect(["prefill", "decode"].map((name) => transfer(find(result, name)))).toEqual([
      { kv_connector: "MooncakeConnector", kv_role: "kv_producer" },
      { kv_connector: "MooncakeConnector", kv_role: "kv_consumer" },
    ]);
    expect(find(result, "prefill").env.VLLM_MOONCAKE_BOOTSTRAP_PORT).toBe(variable);
    expect(line(find(result, "router"))).toContain("--kv-connector mooncake");
    expect(line(find(result, "router"))).toContain(addresses);
  });
});

describe("connectors", () => {
  test("NIXL is the default under Dynamo, but not for a plain server", async () => {
    const engine = { connector: undefined };
    expect(transfer(find(await launch("dynamo", { agg: role() }, { engine }), "agg")).kv_connector).toBe(
      "NixlConnector",
    );
    expect(line(find(await launch("vllm", { agg: role() }, { engine }), "agg"))).not.toContain("--kv-transfer-config");
  });

  test("lmcache-mp brings its server", async () => {
    const result = await launch("vllm", { agg: role({ args: { connector: "lmcache-mp" } }) });
    expect(line(result.processes[0])).toMatch(/^lmcache server --host 0.0.0.0 --port 8750 /);
    expect(transfer(find(result, "agg")).kv_connector_extra_config["lmcache.mp.port"]).toBe(8750);
  });

  test("a Mooncake master brings the store's file", async () => {
    const services = [
      { name: "m", type: "mooncake-master", options: { store_config: { device_name: "@fabric.rdma-devices" } } },
    ];
    const result = await launch("vllm", { agg: role() }, { services });
    expect(JSON.parse(file(result, find(result, "agg").env.MOONCAKE_CONFIG_PATH))).toEqual({
      device_name: "$IB_DEVICES",
      master_server_address: "$MOONCAKE_MASTER_IP:8700",
    });
  });

  test("an unknown one is refused", async () => {
    await expect(launch("dynamo", { agg: role() }, { engine: { connector: "pigeon" } })).rejects.toThrow(
      "connector pigeon is not modelled",
    );
  });
});

test("workers that share a node name their devices", async () => {
  const worker = find(await launch("dynamo", { agg: role({ workers: 2 }) }), "agg");
  expect(line(worker)).toContain("--device-ids $LOCAL_DEVICES");
  expect(worker.preamble.join()).not.toContain("CUDA_VISIBLE_DEVICES");
});
