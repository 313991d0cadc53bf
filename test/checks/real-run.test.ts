import { expect, test } from "vitest";
import { compareResolved } from "../../src/checks/real-run/resolved.ts";
import { realRunCheck } from "../../src/checks/real-run.ts";
import { UsageError } from "../../src/model/errors.ts";
import { createDashboard } from "../../src/sources/dashboard.ts";
import { loadPipeline } from "../../src/workspace/pipeline.ts";
import { aLane, aLaunch, anOutput, aPage, aPoint, aProcess, aWorker } from "../support/builders.ts";
import { fakeDashboard } from "../support/fake-dashboard.ts";
import { mockHosts } from "./mock-hosts.ts";

// The logs are invented, in srt-slurm's format.
const COMMAND = `python3 -m sglang.launch_server --model-path /model --port 31007 --dist-init-addr node1:9 --tp 4 --config /logs/engine_0.json --served-model-name Heron-FP4 --enable-metrics --extra '{"a": 1, "b": "it'"'"'s"}'`;
const ENV = "HEAD_NODE_IP=node1 MC_NAME=two words SGLANG_SIMULATE_ACC_LEN=2.5";
const worker = aWorker({
  args: [
    ["--model-path", "acme/Heron-FP4"],
    ["--port", "30000"],
    ["--tp", "4"],
    ["--config", "engine.json"],
    ["--served-model-name", "acme/Heron-FP4"],
    ["--extra", `{"b":"it's"}`],
  ],
  env: { MC_NAME: "two words", NCCL_CUMEM_ENABLE: "1" },
  removed: ["--enable-metrics", "--extra.a", "HEAD_NODE_IP"].map((name) => ({ name, reason: "stated" })),
});
const launch = aLaunch({ syntheticAcceptance: 2.5, processes: [worker, aProcess({ args: [["--policy", "random"]] })] });
const point = aPoint({ launch, measurements: [{ conc: 4, rowId: "7", metrics: {} }] });
const output = anOutput({ pages: [aPage({ lanes: [aLane({ points: [point] })] })] });

const SWEEP = [
  "Starting agg worker 0 on node1",
  `Env: ${ENV}`,
  `Command: ${COMMAND}`,
  "Starting sglang-router 0 on node1: python -m sglang_router.launch_router --policy random --port 8000",
  "Starting benchmark",
  "Command: bash bench.sh",
]
  .map((line) => `2026-11-02 10:00:00 [INFO] ${line}\n`)
  .join("");
const fingerprint = (env) => JSON.stringify({ env: { NCCL_CUMEM_ENABLE: "1", CUDA_VERSION: "13.0", ...env } });

async function check({ logs = {}, stored, intercept } = {}) {
  const hosts = await mockHosts();
  hosts.push("v0.5.22", { amd64: { Env: ["SGLANG_FROM_IMAGE=1"] } });
  const { url } = await fakeDashboard({ logs: stored && { 7: stored }, intercept });
  const files = Object.entries(logs).map(([name, text]) => ({ name, text }));
  return realRunCheck.run({ ...hosts, output, images: true, logs: files, dashboard: createDashboard(hosts.http, url) });
}

test.each([
  ["a given log", { logs: { "run.log": SWEEP } }],
  ["the reproduce route", { stored: { steps: [{ kind: "worker", role: "agg", env: ENV, command: COMMAND }] } }],
  [
    "the log routes",
    { stored: { files: { "logs/sweep_1.log": SWEEP, "logs/fingerprint_agg_w0.json": fingerprint() } } },
  ],
])("a launch equals %s but for placement and stated removals", async (_, source) => {
  expect(await check(source)).toEqual({ passed: 1, failed: 0, unchecked: [], findings: [] });
});

test.each([
  ["--tp 4", "--tp 8", "--tp is 4, but ran as 8"],
  ["--tp 4", "--tp=4 --hidden", "only the run has --hidden"],
  [" --tp 4", "", "the run lacks --tp=4"],
  [`"a": 1`, `"c": {"d": 2}`, "only the run has --extra.c.d=2"],
  ["MC_NAME=two words", "MC_NAME=one", "MC_NAME is two words, but ran as one"],
  ["ACC_LEN=2.5", "ACC_LEN=3", "the run forced acceptance 3, not 2.5"],
  ["sglang.launch_server", "dynamo.sglang", "but python3 -m dynamo.sglang ran"],
  ["--policy random", "--policy other", "router differs from its real run: --policy is random"],
  [
    "Starting benchmark",
    "Starting decode worker 0 on node2",
    "decode worker differs from its real run: the run started it",
  ],
])("%s logged as %s is a difference", async (from, to, message) => {
  const { findings } = await check({ logs: { "run.log": SWEEP.replace(from, to) } });
  expect(findings).toMatchObject([{ code: "run-differs", message: expect.stringContaining(message) }]);
});

test.each([
  [String.raw`\{\"b\":\ \"it\'s\"\}`, []],
  [String.raw`$'{\n\t"b": "it\'s"}'`, []],
  [String.raw`\{\"b\":\"other\"\}`, [{ message: expect.stringContaining("--extra.b is it's, but ran as other") }]],
])("a script's saved command with %s checks the flags, and not the variables", async (extra, findings) => {
  const logs = { "sglang_command.txt": `${COMMAND.replace(/--extra .*/, "--extra")} ${extra} \n` };
  expect(await check({ logs })).toMatchObject({
    passed: 1 - findings.length,
    findings,
    unchecked: [{ subject: "the worker's variables" }],
  });
});

test("a fingerprint shows what the cluster table lacks, and what it adds wrongly", async () => {
  const env = { NCCL_MNNVL_ENABLE: "1", NCCL_CUMEM_ENABLE: undefined, SGLANG_FROM_IMAGE: "1" };
  const { findings } = await check({ logs: { "run.log": SWEEP, "fingerprint_agg_w0.json": fingerprint(env) } });
  expect(findings).toMatchObject([
    { code: "run-differs", message: expect.stringContaining("the run lacks NCCL_CUMEM_ENABLE=1") },
    { code: "cluster-table-outdated", message: expect.stringContaining("NCCL_MNNVL_ENABLE=1") },
  ]);
});

test.each([
  ["keeps no log", {}, "no srt-slurm launch log"],
  ["keeps only the engine's log", { stored: { files: { "server.log": "ready" } } }, "no srt-slurm launch log"],
  ["is down", { intercept: () => [503, ""] }, "HTTP 503"],
])("a dashboard that %s gives no pass", async (_, source, reason) => {
  expect(await check(source)).toMatchObject({
    passed: 0,
    failed: 0,
    unchecked: [{ reason: expect.stringContaining(reason) }],
  });
});

test.each([[{ "notes.txt": "hello" }], [{ "fingerprint_agg_w0.json": fingerprint() }]])(
  "%o is refused",
  async (logs) => {
    await expect(check({ logs })).rejects.toThrow(UsageError);
  },
);

test("without a launcher log, the engine's own arguments are compared, and the rest is listed as unchecked", async () => {
  const printed = { model_path: "/model", port: 31007, tp_size: 4, extra: `{"b": "it's"}`, a_default: 1 };
  expect(await check({ stored: { printed } })).toMatchObject({
    passed: 1,
    failed: 0,
    unchecked: [{ reason: expect.stringContaining("no variables") }],
  });
});

test.each([
  [{ printed: { tp_size: 8 } }, { failed: 1, findings: [{ message: expect.stringContaining("--tp is 4, but the") }] }],
  [{ printed: { other: 1 } }, { unchecked: [{ reason: expect.stringContaining("none of the worker's flags") }] }],
  [{ printed: { tp_size: 4 }, engineFile: "n_decode_w0.out" }, { failed: 0 }],
  [{ printed: ["odd"] }, { unchecked: [{ reason: expect.stringContaining("no srt-slurm launch log") }] }],
])("the engine's arguments %j give no pass", async (stored, outcome) => {
  expect(await check({ stored })).toMatchObject({ passed: 0, ...outcome });
});

test.each([
  [["--ratio", "0.90"], { ratio: 0.9 }, [undefined]],
  [["--sizes", "1", "2"], { sizes: [1, 2] }, [undefined]],
  [
    ["--config", '{"mode": "FULL", "sizes": [1, 2]}'],
    { config: { mode: "Mode.FULL", sizes: [1, 2] } },
    [undefined, undefined],
  ],
  [["--config", '{"mode": 0}'], { config: { mode: "CompilationMode.NONE" } }, []],
  [["--mode", "FULL"], { mode: "Mode.NONE" }, ["--mode is FULL, but the engine started with Mode.NONE"]],
  [["--backend", "auto"], { backend: "triton" }, []],
  [["--length", "16k"], { length: 16000 }, []],
  [["--old-name", "8"], { old_name: null }, []],
  [["--no-cache"], { cache: false }, [undefined]],
  [["--cache"], { cache: false }, ["--cache is set, but the engine started with false"]],
  [["--ratio", "5"], { ratio: 0.5 }, ["--ratio is 5, but the engine started with 0.5"]],
  [["--chunked-prefill-size", "8192"], { chunked_prefill_size: 1024 }, []],
])("%j against the printed %j", (arg, printed, differences) => {
  expect(compareResolved(aWorker({ args: [arg] }), printed, loadPipeline().images.realRun)).toEqual(differences);
});
