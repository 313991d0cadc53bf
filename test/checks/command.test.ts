import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { buildReport } from "../../src/report/build-report.ts";
import { encodeDataFiles } from "../../src/workspace/data-files.ts";
import { aLane, anOutput, aPage, aPoint } from "../support/builders.ts";
import { runCli } from "../support/cli.ts";
import { fakeDashboard } from "../support/fake-dashboard.ts";
import { readFiles, tempFolder, writeFiles } from "../support/temp.ts";
import { engineSource, mockHosts, SGLANG_FILE } from "./mock-hosts.ts";

/** A synced workspace in which the image of lane `old` has been pruned. */
async function aWorkspace(facts = {}) {
  const [hosts, dashboard, cwd] = [await mockHosts(), await fakeDashboard(), tempFolder()];
  hosts.push("v0.5.22");
  hosts.files[`v0.5.22/${SGLANG_FILE}`] = engineSource();
  const old = aLane({ key: "old", points: [aPoint({ image: "lmsysorg/sglang:dev" })] });
  const output = anOutput({ pages: [aPage({ lanes: [aLane({ key: "good" }), old] })], ...facts });
  const lists = ["overlays", "skipped", "held", "unmeasuredPoints", "newSettings", "findings", "checks", "remarks"];
  const outcome = { gitOnly: false, ...Object.fromEntries(lists.map((name) => [name, []])) };
  const source = { source: `${hosts.url}/source` };
  writeFiles(join(cwd, "output"), Object.fromEntries(encodeDataFiles(output)));
  writeFiles(cwd, {
    "output/report.json": JSON.stringify(buildReport({ base: { label: "nothing" }, output, outcome })),
    "pipeline/images.yaml": stringify({ registries: { "docker.io": { url: hosts.url } }, engines: { sglang: source } }),
    "pipeline/upstream.yaml": stringify({ dashboardUrl: dashboard.url }),
  });
  const read = (name) => readFileSync(join(cwd, "output", name), "utf8");
  return { hosts, cwd, read, check: (...args) => runCli(["check", ...args], { cwd }) };
}

test("findings are printed, go into the report and give exit code 1, and the data stays", async () => {
  const { check, cwd, read } = await aWorkspace();
  const data = readFiles(join(cwd, "output/v1"));
  const { code, stdout } = await check();
  expect(code).toBe(1);
  expect(stdout).toMatch(/image-pruned in old: .*\n +Fix: /);
  expect(stdout).toMatch(/flags +1 passed, 0 failed, 1 could not be checked/);
  expect(stdout).toMatch(/parse +not run/);
  expect(JSON.parse(read("report.json")).findings).toMatchObject([
    { code: "image-pruned", lane: "old", check: "images" },
  ]);
  expect(read("report.md")).toContain("can no longer be pulled");
  expect(readFiles(join(cwd, "output/v1"))).toEqual(data);
});

test("a check of one lane keeps the report's findings about the others", async () => {
  const { check, cwd, hosts, read } = await aWorkspace();
  await check();
  const command = "python3 -m sglang.launch_server --model-path /model --tensor-parallel-size 4";
  writeFiles(cwd, { "run.log": `[INFO] Starting agg worker 0 on node1\n[INFO] Command: ${command}\n` });
  const { code, stdout } = await check("--lane", "good", "--log", join(cwd, "run.log"), "--json");
  expect(JSON.parse(stdout).findings).toEqual([]);
  expect(code).toBe(0);
  expect(JSON.parse(read("report.json")).findings).toHaveLength(1);
  hosts.push("dev");
  await check("--lane", "old");
  expect(JSON.parse(read("report.json")).findings).toEqual([]);
});

test("a check that could check nothing is no pass", async () => {
  const { check } = await aWorkspace();
  const { code, stdout } = await check("--lane", "good");
  expect([code, stdout]).toEqual([1, expect.stringMatching(/real run +0 passed, 0 failed, 1 could not be checked/)]);
});

test("an image that passed at the last sync does not pass while its registry gives no answer", async () => {
  const { check, hosts } = await aWorkspace({ images: [{ image: aPoint().image, status: "ok", commits: {} }] });
  hosts.intercept = () => [403];
  const { stdout } = await check("--lane", "good");
  expect(stdout).toMatch(/answered 403.*images +0 passed, 0 failed, 1 could not be checked/s);
});

test("what could not be checked is counted in points, not in lanes", async () => {
  const lane = aLane({ points: [aPoint({ concs: [4] }), aPoint({ concs: [8] }), aPoint({ concs: [16] })] });
  const { check, read } = await aWorkspace({ pages: [aPage({ lanes: [lane] })] });
  expect((await check()).stdout).toMatch(/real run +0 passed, 0 failed, 3 could not be checked/);
  expect(read("report.md")).toContain("| real run | 0 | 0 | 3 |");
});

test.each([
  [["--lane", "goood"], "Did you mean good?"],
  [["--conc", "5"], "No point has concurrency 5"],
  [["--lane", "good", "--log", "absent.log"], "absent.log cannot be read"],
  [["--log", "output/report.json"], "2 points are chosen"],
  [["--lane", "good", "--log", "output/report.json"], "shows no launch"],
])("check %s is refused, and writes nothing", async (args, message) => {
  const { check, cwd } = await aWorkspace();
  const before = readFiles(cwd);
  expect(await check(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect(readFiles(cwd)).toEqual(before);
});

test("pulls no image for the example", async () => {
  const { code, stderr } = await runCli(["check", "--example", "--parse-in-image"], { cwd: tempFolder() });
  expect([code, stderr]).toEqual([2, expect.stringContaining("cannot go with --example")]);
});

test("--changed checks the lanes of the report's diff, or those that an export changed", async () => {
  const { check, cwd, read } = await aWorkspace();
  const report = JSON.parse(read("report.json"));
  report.diff.lanes = report.diff.lanes.filter(({ lane }) => lane === "good");
  const exported = (changedLanes) => ({
    "output/exports/sglang-cookbook.json": JSON.stringify({ title: "", files: [], changedLanes }),
    "output/exports/sglang-cookbook.md": "",
  });
  writeFiles(cwd, { "output/report.json": JSON.stringify(report), ...exported(["old"]) });
  expect((await check("--changed")).stdout).toMatch(/flags +1 passed, 0 failed\n/);
  expect(read("report.md")).toContain("flags: The counts cover only the 1 lane that changed.");
  await check("--changed", "sglang-cookbook");
  expect(read("report.md")).toContain("| flags | 0 | 0 | 1 |");
  writeFiles(cwd, exported(["retired"]));
  expect(await check("--changed", "sglang-cookbook")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("No lane"),
  });
});
