import { describe, expect, it } from "vitest";
import { aRow, flagOf, launchOf, render, SCRIPT, SERVE, workerOf } from "./support.ts";

describe("a script's launch", () => {
  it("has one point per row and concurrency, with standard ports and the checkpoint's id", async () => {
    const rows = [aRow({ concs: [2, 8] }), aRow({ index: 1, concs: [8] })];
    const points = await render(`export SGLANG_FAST=1\n${SERVE} --max-running-requests=$((2 * CONC)) &`, {
      lane: { rows },
    });
    expect(points.map(({ row, concs }) => [row, concs])).toEqual([
      [0, [2]],
      [0, [8]],
      [1, [8]],
    ]);
    expect(points[1].source).toEqual({ kind: "script", path: SCRIPT });
    expect(points[1].launch.processes).toEqual([
      {
        kind: "worker",
        role: "agg",
        count: 1,
        nodes: 1,
        gpus: 4,
        cmd: "python3 -m sglang.launch_server",
        args: [
          ["--model-path", "acme/Heron-FP4"],
          ["--port", "30000"],
          ["--tp", "4"],
          ["--max-running-requests", "16"],
        ],
        env: { SGLANG_FAST: "1" },
        removed: [],
      },
    ]);
  });

  it("points the router at the worker's standard port", async () => {
    const { processes } = await launchOf(`
      "$(command -v python3)" -m sglang.launch_server --port $((PORT + 1)) &
      setsid python3 -m sglang_router.launch_router --worker-urls "http://localhost:$((PORT + 1))" --port $PORT &`);
    expect(processes.map(({ kind, cmd, args }) => [kind, cmd, args])).toEqual([
      ["worker", "python3 -m sglang.launch_server", [["--port", "30000"]]],
      [
        "router",
        "python3 -m sglang_router.launch_router",
        [
          ["--worker-urls", "http://127.0.0.1:30000"],
          ["--port", "8000"],
        ],
      ],
    ]);
  });

  it("keeps the last of a repeated flag, and every value of a flag", async () => {
    const { args } = await workerOf(`${SERVE} --tp 2 --sizes 1 2 -1 &`);
    expect(args.slice(2)).toEqual([
      ["--tp", "2"],
      ["--sizes", "1", "2", "-1"],
    ]);
  });

  it("gives each process the variables exported when it starts", async () => {
    const { processes } = await launchOf(`
      LOCAL=1; export EARLY=1 GONE=1 TP=2
      ONLY_MASTER=1 mooncake_master --port $((PORT + 100)) &
      unset GONE
      env LATE=1 ${SERVE} &`);
    expect(processes.map(({ kind, env }) => [kind, env])).toEqual([
      ["mooncake-master", { EARLY: "1", GONE: "1", ONLY_MASTER: "1" }],
      ["worker", { EARLY: "1", LATE: "1" }],
    ]);
    expect(flagOf(processes[0], "--port")).toBe("8988");
  });

  it("spells Mooncake's switches so that they survive without an equals sign", async () => {
    const { processes } = await launchOf(`mooncake_master --ha=false --offload=true --ratio=0.10 &\n${SERVE} &`);
    expect(processes[0].args).toEqual([["--noha"], ["--offload"], ["--ratio", "0.10"]]);
  });

  it("extends the image's search paths instead of replacing them", async () => {
    const worker = await workerOf(
      `export LD_LIBRARY_PATH=/opt/x/lib:$LD_LIBRARY_PATH PATH=/opt/x/bin:$PATH\n${SERVE} &`,
    );
    expect(worker.preamble).toEqual(['export LD_LIBRARY_PATH=/opt/x/lib:"$LD_LIBRARY_PATH"']);
    expect(worker.removed.map(({ name }) => name)).toEqual(["PATH"]);
  });

  it("numbers side processes, and keeps those that it does not know", async () => {
    const { processes } = await launchOf(`
      for n in 0 1; do lmcache server --port $((5555 + n)) & done
      acme-cache --size 4 &
      nvidia-smi -l 1 > gpu.csv &
      while true; do curl -s localhost:$PORT/metrics; sleep 5; done &
      ${SERVE} &`);
    expect(processes.map(({ kind, name }) => [kind, name])).toEqual([
      ["lmcache", "0"],
      ["lmcache", "1"],
      ["service", "acme-cache"],
      ["worker", undefined],
    ]);
  });

  it("names drafts by id inside JSON, and ships the files that a process reads", async () => {
    const launch = await launchOf(
      `hf download acme/Heron-Draft --revision abc123 --local-dir /data/draft
      mkdir -p "$RESULT_DIR"; export STORE_CONFIG=$RESULT_DIR/store.json
      echo "{\\"size\\": $TP}" > "$STORE_CONFIG"
      vllm serve "$MODEL_PATH" --speculative-config '{"model": "/data/draft"}' --chat-template "$(dirname "$0")/../t.jinja" &
      echo changed > "$STORE_CONFIG"`,
      { lane: { framework: "vllm" }, files: { "benchmarks/single_node/t.jinja": "{{ /data/draft }}" } },
    );
    expect(launch.processes[0]).toMatchObject({
      cmd: "vllm serve acme/Heron-FP4",
      args: [
        ["--speculative-config", '{"model": "acme/Heron-Draft"}'],
        ["--chat-template", "t.jinja"],
        ["--port", "30000"],
      ],
      env: { STORE_CONFIG: "store.json" },
    });
    expect(launch.files).toEqual([
      { name: "t.jinja", content: "{{ /data/draft }}" },
      { name: "store.json", content: '{"size": 4}\n' },
    ]);
    expect(launch.notes).toEqual([{ code: "model-revision", text: expect.stringContaining("abc123") }]);
  });

  it("keeps a wrapper, and makes an engine's YAML portable", async () => {
    const launch = await launchOf(
      `DRAFT=$(hf download acme/Heron-Draft)
cat > engine.yaml <<EOF
speculative_model: $DRAFT
EOF
mpirun -n 1 trtllm-serve "$MODEL_PATH" --tp_size 4 --chat_template "$MODEL_PATH/t.jinja" --config engine.yaml &`,
      { lane: { framework: "trt" } },
    );
    expect(launch.processes[0].cmd).toBe("mpirun -n 1 trtllm-serve acme/Heron-FP4");
    expect(flagOf(launch.processes[0], "--chat_template")).toBe("$MODEL_DIR/t.jinja");
    expect(launch.files).toEqual([{ name: "engine.yaml", content: "speculative_model: acme/Heron-Draft\n" }]);
  });

  it("lists installs, and discloses everything else that changed the container", async () => {
    const { install, setup } = await launchOf(
      `set -e
      python3 -m pip install -q "cache>=1.2"; pip show cache; python3 -c 'import cache'
      bash "$(dirname "$0")/fix.sh"
      git clone https://example.com/kernels.git; cd kernels; CXX=hipcc pip install -e .; cd ..
      sed -i s/a/b/ /opt/engine/a.py
      echo x > /opt/engine/b.py
      python3 -c 'open("/x.py", "w").write("")'
      acme-tune --fast
      ${SERVE} &
      pip install pandas`,
      { files: { "benchmarks/single_node/agentic/fix.sh": "exit 1" } },
    );
    expect(install).toEqual(["python3 -m pip install -q 'cache>=1.2'"]);
    expect(setup.map(({ command, script }) => command ?? script)).toEqual([
      "benchmarks/single_node/agentic/fix.sh",
      "git clone https://example.com/kernels.git",
      "cd kernels && CXX=hipcc pip install -e .",
      "sed -i s/a/b/ /opt/engine/a.py",
      SCRIPT,
      "acme-tune --fast",
      SCRIPT,
    ]);
  });

  it.each([
    ["exec", 'exec "$(dirname "$0")/common.sh" 7'],
    ["bash", 'bash "$(dirname "$0")/common.sh" 7; exit'],
  ])("follows %s into a script that starts the server", async (_, line) => {
    const common = `${SERVE} --seed "$1$HIDDEN" --n $CONC &\nrun_benchmark_serving`;
    const files = { "benchmarks/single_node/agentic/common.sh": common };
    const points = await render(`HIDDEN=1\n${line}\necho $CONC > x`, {
      files,
      lane: { rows: [aRow({ concs: [1, 2] })] },
    });
    expect(points.map(({ launch }) => launch.processes[0].args.slice(3).flat().join(" "))).toEqual([
      "--seed 7 --n 1",
      "--seed 7 --n 2",
    ]);
  });

  it.each([
    ["true", /starts no SGLang server/],
    [`${SERVE} &\n${SERVE} &`, /starts 2 servers/],
    ['echo "Error: TP must be 8" >&2; exit 3', /row 0 at concurrency 4: it ends with status 3 .*TP must be 8/],
    [`${SERVE} --config tuned.yaml &`, /tuned.yaml, which neither upstream holds nor the shell writes/],
    ["source ./gone.sh", /sources gone.sh, which does not exist/],
    ["if true; then", /is not valid bash/],
    [`python3 - <<'PY' &\nserve()\nPY\n${SERVE} &`, /keeps inline Python running/],
  ])("is refused for %j", async (body, reason) => {
    await expect(render(body)).rejects.toThrow(reason);
  });

  it("is refused for a multi-node lane", async () => {
    await expect(render("", { lane: { multinode: true } })).rejects.toThrow(/no srt-slurm recipe/);
  });
});
