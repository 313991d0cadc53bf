import { spawnSync } from "node:child_process";
import { expect, it } from "vitest";
import { show } from "../../src/cli/show/show.ts";
import { workspaceAt } from "../../src/workspace/folders.ts";
import { aLane, aLaunch, anOutput, aPage, aPoint } from "../support/builders.ts";
import { runCli } from "../support/cli.ts";
import { workspaceWith } from "../support/written-output.ts";

const lane = "heron-b300-sglang";
const launchOf = (id) => aLaunch({ router: id.split("/")[0], kv: id.split("/")[1] });
const points = [
  aPoint({
    concs: [2, 4],
    variants: ["dynamo/hicache", "dynamo/none", "sglang/hicache"].map(launchOf),
    unavailable: [{ kv: "mooncake", reason: "the image is too old" }],
  }),
  aPoint({ concs: [4, 8], deploymentId: `${lane}#1`, deployment: "Agg TP8·EP8" }),
  aPoint({
    concs: [8],
    deploymentId: `${lane}#2`,
    deployment: "Agg TP8·EP8",
    detail: "twin",
    launch: launchOf("sglang/hicache"),
  }),
];
const cwd = workspaceWith(
  anOutput({ pages: [aPage({ lanes: [aLane({ points }), aLane({ key: "heron-h200-vllm" })] })] }),
);
const shown = (filters) => show(workspaceAt(cwd), filters);

it("lists the lanes, then a lane's deployments", async () => {
  expect(await shown({})).toMatch(/Heron\n {2}heron-b300-sglang +3 points +conc 2–8 +verified\n {2}heron-h200-vllm/);
  expect(await shown({ lane })).toMatch(
    /Deployment 1: Agg TP8·EP8.*\n +conc +4, 8 [\s\S]*--lane heron-b300-sglang --conc 2\n$/,
  );
});

it.each([
  [{ conc: 2 }, /router sglang · KV tier none[\s\S]*Verified[\s\S]*--router dynamo --kv none \(derived/],
  [{ conc: 2, kv: "hicache" }, /router sglang · KV tier hicache[\s\S]*Derived — not run/],
  [{ conc: 2, router: "dynamo" }, /router dynamo · KV tier none/],
  [{ conc: 4, deployment: "1" }, /# Agg TP8·EP8/],
  [{ conc: 4, deployment: "agg tp8 ep8" }, /# Agg TP8·EP8/],
  [{ conc: 8, kv: "hicache" }, /# Agg TP8·EP8 · twin/],
  [{ lane: "heron-h200-vllm" }, /^#!.*\n# heron-h200-vllm/],
])("prints one launch for %j", async (filters, expected) => {
  const script = await shown({ lane, ...filters });
  expect(script).toMatch(expected);
  expect(spawnSync("bash", ["-n"], { input: script }).status).toBe(0);
});

it.each([
  [{ conc: 4 }, /in 2 deployments. Choose one:\n +--deployment 0 +Agg TP4.*\n +--deployment 1 +Agg TP8/],
  [{ conc: 5 }, /no point at concurrency 5. It has 2, 4, 8/],
  [{ conc: 2, kv: "mooncake" }, /unavailable.*\n +the image is too old/],
  [{ conc: 2, router: "other" }, /It offers:\n +--router sglang --kv none/],
  [{ deployment: "9" }, /no deployment "9"/],
  [{ lane: "heron-b300-sglng" }, /Did you mean:\n +heron-b300-sglang\n/],
  [{ lane: "vllm", json: true }, /Did you mean:\n +heron-h200-vllm\n/],
])("explains why %j gives no launch", async (filters, message) => {
  await expect(shown({ lane, ...filters })).rejects.toMatchObject({
    exitCode: 2,
    message: expect.stringMatching(message),
  });
});

it("prints every matching command set as a line of JSON", async () => {
  const { code, stdout } = await runCli(["show", "--json", "--lane", lane, "--conc", "2", "--kv", "none"], { cwd });
  expect(code).toBe(0);
  expect(
    stdout
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { page: "heron", lane, router: "sglang", derived: false, status: "verified", provenance: { run: "9001" } },
    { router: "dynamo", derived: true, status: "derived" },
  ]);
});

it("exits 2 before the first sync", async () => {
  expect(await runCli(["show"])).toMatchObject({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining("agentx-mirror sync"),
  });
});
