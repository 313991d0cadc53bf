import { spawnSync } from "node:child_process";
import { describe, expect, it } from "vitest";
import { launchText, processText } from "../../src/launch/shell-text.ts";
import { commandSetsOfPoint } from "../../src/model/command-set.ts";
import { aLane, aLaunch, aPage, aPoint, aProcess, aProvenance, aWorker, COMMIT } from "../support/builders.ts";
import { readFiles, tempFolder } from "../support/temp.ts";

const REPO = "https://github.com/acme/bench";
const PRINT = "printf '%s|'";

function scriptOf(launch, point = {}, lane = {}) {
  return launchText(commandSetsOfPoint(aPage(), aLane(lane), aPoint({ launch: aLaunch(launch), ...point }))[0], REPO);
}

function run(script, step = "", env = {}) {
  const cwd = tempFolder();
  const result = spawnSync("bash", ["--norc", "-c", script, "launch.sh", step], {
    cwd,
    env: { PATH: process.env.PATH, ...env },
    encoding: "utf8",
  });
  return { ...result, files: readFiles(cwd) };
}

it("writes a process one setting a line", () => {
  const worker = aWorker({
    args: [["--a"], ["--b", "x y", "$NODE_IP"]],
    env: { Z: "1", A: "" },
    preamble: ["ulimit -n 9"],
  });
  expect(processText(worker)).toBe(
    `ulimit -n 9\nA='' \\\nZ=1 \\\npython3 -m sglang.launch_server \\\n  --a \\\n  --b 'x y' "$NODE_IP"`,
  );
});

it("states the status, the evidence, the disclosures and what was left out", () => {
  const processes = [aWorker({ removed: [{ name: "--enable-metrics", reason: "telemetry" }] })];
  const script = scriptOf({ processes, syntheticAcceptance: 2.99 }, {}, { held: "The dashboard was down." });
  for (const text of [
    "Verified (2026-11-02)",
    `${REPO}/actions/runs/9001/attempts/1`,
    `${REPO}/pull/101`,
    `${REPO}/blob/${COMMIT}/recipes/heron.yaml`,
    "acceptance length of 2.99",
    "telemetry: --enable-metrics",
    "The dashboard was down.",
  ]) {
    expect(script).toContain(text);
  }
});

it("stops before anything runs if a placeholder is not set", () => {
  const script = scriptOf({
    install: ["echo installed"],
    processes: [aWorker({ cmd: PRINT, args: [["--ip", "$NODE_IP"]] })],
  });
  expect(run(script)).toMatchObject({
    stdout: "",
    stderr: expect.stringMatching(/NODE_IP: set it to this node.s IP address/),
  });
  expect(run(script, "", { NODE_IP: "10.0.0.1" }).stdout).toBe("installed\n--ip|10.0.0.1|");
});

describe("a launch of several processes", () => {
  const otherRanks = { drop: ["--port"], add: [["--headless"]] };
  const script = scriptOf({
    install: ["# A note.", "echo installed"],
    files: [{ name: "nginx.conf", content: "server $FRONTEND_0_IP:1;\nhash $request_id `id` \\\nEOF\n" }],
    processes: [
      aProcess({ kind: "nginx", cmd: `${PRINT} nginx.conf`, placement: "on the head node" }),
      aProcess({ kind: "mooncake-store", cmd: PRINT, args: [["$PORT"]], ports: ["1", "2"] }),
      aWorker({
        role: "prefill",
        count: 2,
        nodes: 2,
        cmd: PRINT,
        args: [
          ["--port", "1"],
          ["--rank", "$NODE_RANK"],
        ],
        otherRanks,
      }),
      aWorker({
        role: "decode",
        cmd: PRINT,
        preamble: ["PORT=$((30000 + 32 * LOCAL_WORKER_RANK))"],
        args: [["$PORT"]],
      }),
    ],
  });

  it("starts nothing until a step is named, and says where each runs", () => {
    expect(run(script)).toMatchObject({
      status: 1,
      stdout: "",
      files: {},
      stderr: expect.stringContaining("install, nginx,"),
    });
    expect(script).toContain("It takes 5 nodes.");
    expect(script).toContain("Run it on nodes 1, 3.");
  });

  it.each([
    ["install", {}, /^installed\n$/],
    ["prefill-worker", { NODE_RANK: "0" }, /^--port\|1\|--rank\|0\|$/],
    ["prefill-worker-other-nodes", { NODE_RANK: "1" }, /^--rank\|1\|--headless\|$/],
    ["decode-worker", { LOCAL_WORKER_RANK: "1" }, /^30032\|$/],
    ["decode-worker", {}, /^$/],
    ["mooncake-store", {}, /^(1\|2\||2\|1\|)$/],
  ])("runs only the step %s with %j", (step, env, printed) => {
    expect(run(script, step, env).stdout).toMatch(printed);
  });

  it("expands placeholders in a file, and nothing else", () => {
    expect(run(script, "nginx", { FRONTEND_0_IP: "10.0.0.2" }).files).toEqual({
      "nginx.conf": "server 10.0.0.2:1;\nhash $request_id `id` \\\nEOF\n",
    });
  });
});

it.each([
  "a\ntouch pwned\n",
  "'; touch pwned; '\n",
  "$(touch pwned) `touch pwned` \\\n",
  "EOF\ntouch pwned\nEOF1\n",
  "E\\\nOF)\n\r\u001b[2Ktouch pwned\n",
])("keeps the text %j inert wherever it appears", (text) => {
  const worker = aWorker({
    cmd: PRINT,
    name: text,
    placement: text,
    image: text,
    args: [["--x", text]],
    env: { X: text },
    rawShell: [text],
    removed: [{ name: text, reason: text }],
  });
  const launch = {
    processes: [aProcess(), worker],
    files: [
      { name: "a/plain", content: text },
      { name: "expanded", content: `$NODE_IP ${text}` },
    ],
    install: [`# ${text}`],
    setup: [{ command: text, script: text, reason: text }],
    notes: [{ code: "x", text }],
  };
  const script = scriptOf(
    launch,
    { deployment: text, image: text, provenance: aProvenance({ recipe: text }) },
    { key: text },
  );
  const result = run(script, /^ {2}(worker.*)\) /m.exec(script)[1], { NODE_IP: "ip" });
  expect(result).toMatchObject({ status: 0, stdout: `--x|${text}|`, stderr: "" });
  expect(result.files).toEqual({ "a/plain": text, expanded: `ip ${text}` });
  expect(script).not.toContain("\u001b");
});
