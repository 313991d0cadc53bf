import { expect, test } from "vitest";
import { CHECKPOINT, find, line, render, role } from "../recipe/support.ts";

function launch(roles) {
  const frontend = { type: "atomesh", enable_multiple_frontends: false, container_image: "acme.io#mesh:sha256:ab" };
  const recipe = { engine: "atom", resources: { gpus_per_node: 8 }, frontend, roles };
  return render({ recipe, vendor: "amd", lane: { framework: "atom" } });
}

test("a worker keeps the recipe's spelling, behind atomesh", async () => {
  const args = { kv_cache_dtype: "fp8", "extra-kv-connectors": [{ kv_connector: "lmcache_mp" }] };
  const result = await launch({ agg: role({ gpus: 4, args }) });
  expect(result.processes.map(line)).toEqual([
    `python3 -m atom.entrypoints.openai_server --model ${CHECKPOINT} --host 0.0.0.0 --server-port 30000 -tp 4` +
      ' --kv-transfer-config {"kv_connector":"lmcache_mp","kv_connector_extra_config":{"lmcache.mp.port":8750}} --kv_cache_dtype fp8',
    "atomesh launch --host 0.0.0.0 --port 8000 --backend atom --worker-urls http://127.0.0.1:30000",
  ]);
  expect(find(result, "router").image).toBe("acme.io/mesh@sha256:ab");
});

test("colocated prefill and decode transfer over Mooncake, each on its own port", async () => {
  const args = { "pipeline-parallel-size": 4, "extra-kv-connectors": [{ kv_connector: "mooncake_store" }] };
  const result = await launch({ prefill: role({ gpus: 4, args }), decode: role({ nodes: "colocate", gpus: 4 }) });
  expect(line(find(result, "prefill"))).toContain(
    '-tp 1 --kv-transfer-config {"kv_connector":"multi","connectors":[{"kv_role":"kv_producer"',
  );
  expect(line(find(result, "decode"))).toContain('"proxy_ip":"$NODE_IP","handshake_port":5401}');
  expect(line(find(result, "router"))).toMatch(
    /--prefill http:\/\/\$PREFILL_0_HEAD_IP:30000 --decode http:\/\/\$DECODE_0_HEAD_IP:30032$/,
  );
});

test("a worker on several nodes is refused", async () => {
  await expect(launch({ agg: role({ nodes: 2 }) })).rejects.toThrow("several nodes is not modelled");
});
