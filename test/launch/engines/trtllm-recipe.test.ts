import { expect, test } from "vitest";
import { CHECKPOINT, file, find, line, render, role } from "../recipe/support.ts";

function launch(frontend, roles, engine) {
  const recipe = {
    engine: { type: "trtllm", ...engine },
    frontend: { enable_multiple_frontends: false, ...frontend },
    roles,
  };
  return render({ recipe, lane: { framework: "dynamo-trt" } });
}

test("a lone trtllm-serve worker needs no router, and ships its options", async () => {
  const args = { tensor_parallel_size: 4, cuda_graph_config: null, kv_cache_config: { dtype: "fp8" } };
  const agg = role({ args, extra_args: ["--chat_template", "/model/chat.jinja"] });
  const result = await launch({ type: "trtllm_serve" }, { agg }, { served_model_name: "heron" });
  expect(result.processes.map(line)).toEqual([
    `mpirun -n 4 --oversubscribe --allow-run-as-root --bind-to none trtllm-llmapi-launch trtllm-serve ${CHECKPOINT}` +
      " --host 0.0.0.0 --port 30000 --tensor_parallel_size 4 --config trtllm_config_agg.yaml" +
      " --served_model_name heron --chat_template $MODEL_DIR/chat.jinja",
  ]);
  expect(file(result, "trtllm_config_agg.yaml")).toBe(
    "enable_iter_perf_stats: false\ntensor_parallel_size: 4\ncuda_graph_config: null\nkv_cache_config:\n  dtype: fp8\n",
  );
});

test("the disaggregated server's file lists the workers", async () => {
  const frontend = { type: "trtllm_serve", ctx_router: { type: "conversation" } };
  const result = await launch(frontend, { prefill: role({ workers: 2 }), decode: role() });
  expect(line(find(result, "router"))).toBe("trtllm-serve disaggregated --config disaggregated.yaml");
  expect(file(result, "disaggregated.yaml")).toContain(
    '  urls: ["$PREFILL_0_HEAD_IP:30000", "$PREFILL_1_HEAD_IP:30032"]\n  router:\n    type: conversation\n',
  );
});

test("a worker on two nodes is one MPI job", async () => {
  const result = await launch({}, { prefill: role(), decode: role({ nodes: 2 }) });
  expect(find(result, "decode").cmd).toMatch(
    /^srun --mpi=pmix --nodes=2 --ntasks=8 .* numactl -m 0,1 trtllm-llmapi-launch python3 -m dynamo.trtllm$/,
  );
  expect(line(find(result, "decode"))).toContain(
    "--disaggregation-mode decode --extra-engine-args trtllm_config_decode.yaml",
  );
  expect(result.notes.map(({ code }) => code)).toEqual(["mpi-launch"]);
});

test("DWDP is refused", async () => {
  await expect(launch({}, { agg: role({ args: { dwdp_config: { dwdp_size: 4 } } }) })).rejects.toThrow("DWDP");
});
