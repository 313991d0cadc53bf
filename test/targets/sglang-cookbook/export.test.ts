import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { diffOutputs } from "../../../src/report/diff.ts";
import { readExportRecord } from "../../../src/targets/export-record.ts";
import { deploymentsOf } from "../../../src/targets/sglang-cookbook/deployments.ts";
import { NEWEST_DIALECT } from "../../../src/targets/sglang-cookbook/dialect.ts";
import { asCookbook, isCookbook, readPublished } from "../../../src/targets/sglang-cookbook/read.ts";
import { outputOf } from "../../../src/targets/sglang-cookbook/to-output.ts";
import { loadPipeline } from "../../../src/workspace/pipeline.ts";
import { runCli } from "../../support/cli.ts";
import { gitRepo } from "../../support/git-repo.ts";
import { tempFolder, writeFiles } from "../../support/temp.ts";
import {
  COMPONENT,
  DATA,
  exported,
  fullPoint,
  HERON,
  heronOutput,
  laneOf,
  launchWith,
  outputWith,
} from "./fixtures.ts";
import { changedHeron, setUp, twoPages } from "./set-up.ts";

async function readCookbook(path) {
  return outputOf((await readPublished(path)).map(({ cookbook }) => cookbook));
}

test("the command writes the data file and a pull request body, and prints the MDX lines and the validators", async () => {
  const { workspace, to, hold, record, files } = setUp();
  hold(heronOutput());
  const { code, stdout, stderr } = await runCli(["export", "sglang-cookbook", "--to", to], { cwd: workspace.root });
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  expect(Object.keys(files())).toEqual([HERON]);
  expect(stdout).toContain('import { agentx } from "/src/snippets/agentx/acme/heron.jsx";');
  expect(stdout).toMatch(/mint validate.*\n.*check_cookbook_configs\.mjs/);
  expect(record()).toMatchObject({ files: [HERON], body: expect.stringContaining("18 of 18 command sets") });
});

test("a filter under a misspelt target stops the export", async () => {
  const { workspace, run, files } = setUp();
  writeFiles(workspace.pipelineDir, { "targets.yaml": "sglang-cookbok: { include: {}, exclude: { page: [heron] } }" });
  expect(await run(heronOutput())).toEqual({ code: 2, text: expect.stringContaining("sglang-cookbok is no target") });
  expect(files()).toEqual({});
});

test("a model whose page imports the file gets no MDX lines", async () => {
  const { run } = setUp({
    "docs/cookbook/a/Heron.mdx": 'import { agentx } from "/src/snippets/agentx/acme/heron.jsx";',
  });
  expect((await run(heronOutput())).text).not.toContain("<AgentX");
});

test("the checkout's component decides the dialect", async () => {
  const { run, files } = setUp({ [COMPONENT]: 'const TITLES = { "sglang-router": "Router" };' });
  await run(heronOutput());
  expect(files()[HERON]).toContain('"kind": "sglang-router"');
});

test.each([
  ["the same output", heronOutput()],
  ["an output that only moved its pin", { ...heronOutput(), pin: "3".repeat(40) }],
])("%s changes no byte", async (_, output) => {
  const { run, files, record } = setUp();
  await run(heronOutput());
  const before = [files(), record()];
  expect(await run(output)).toMatchObject({ code: 0, text: expect.stringContaining("Up to date: 1 file") });
  expect([files(), record()]).toEqual(before);
});

test("--check writes nothing, and exits 1 until the checkout is up to date", async () => {
  const { workspace, run, files } = setUp();
  expect(await run(heronOutput(), { check: true })).toMatchObject({
    code: 1,
    text: expect.stringContaining(`Out of date: ${HERON}`),
  });
  expect(files()).toEqual({});
  expect(() => readExportRecord(workspace, "sglang-cookbook")).toThrow(
    "Run `agentx-mirror export sglang-cookbook` first",
  );
  await run(heronOutput());
  expect((await run(heronOutput(), { check: true })).code).toBe(0);
  expect((await run(changedHeron(), { check: true })).code).toBe(1);
});

test("the body compares with git HEAD over several exports, and keeps hostile text inert", async () => {
  const repo = gitRepo();
  repo.commit({ [HERON]: exported(heronOutput()).text });
  const { to, run, record } = setUp();
  repo.git("clone", repo.dir, to);
  await run(changedHeron());
  await run(
    outputWith(...changedHeron().pages[0].lanes, laneOf("heron-<img>", [fullPoint(1, { detail: "<img> @octocat" })])),
  );
  expect(record().body).toContain("--page-size");
  expect(record().body).toContain("ax_cfg=agg-tp4");
  expect(record().body.replace(/`[^`\n]*`/g, "")).not.toMatch(/(?<!\\)<img|\s@octocat/);
});

describe("unattributed lanes", () => {
  const unattributed = (key) => laneOf(key, [fullPoint(4, { status: "unattributed" })]);

  test("alone, they leave nothing to export", async () => {
    const { run, files } = setUp();
    expect(await run(outputWith(unattributed("heron-a")))).toMatchObject({
      code: 2,
      text: expect.stringMatching(/unattributed.*heron-a/s),
    });
    expect(files()).toEqual({});
  });

  test("they are refused while the rest is written", async () => {
    const { run, files, record } = setUp();
    expect((await run(outputWith(unattributed("heron-a"), laneOf("heron-b", [fullPoint(8)])))).code).toBe(1);
    expect(files()[HERON]).not.toContain("heron-a");
    expect(record().body).toContain("`heron-a`: It is unattributed");
  });

  test("they never drop out of a page that shows them", async () => {
    const published = { [HERON]: exported(heronOutput()).text };
    const { run, files } = setUp(published);
    const result = await run(outputWith(unattributed("heron-b300-sglang"), laneOf("heron-b", [fullPoint(8)])));
    expect(result).toMatchObject({ code: 1, text: expect.stringContaining("would be lost") });
    expect(files()).toEqual(published);
  });
});

describe("reading a cookbook", () => {
  test("an export differs in nothing from its output, and a changed output does", async () => {
    const { run, to } = setUp({ [`${DATA}/acme/heron-mi355x.jsx`]: "export const other = make();" });
    const output = twoPages({ lanes: [laneOf("ibis-vllm", [fullPoint(4)], { engine: "vllm" })] });
    await run(output);
    const read = await readCookbook(to);
    expect(diffOutputs(read, asCookbook(output, loadPipeline()))).toMatchObject({
      lanes: [],
      commandSets: { submitted: { identical: 3 }, derived: { identical: 15 } },
    });
    const [lane] = diffOutputs(read, asCookbook(changedHeron(), loadPipeline())).lanes;
    expect(lane.changes).toContainEqual(expect.objectContaining({ name: "--page-size", after: "64" }));
  });

  test("one file reads as a page, with our own processes and provenance", async () => {
    const path = join(writeFiles(tempFolder(), { "a.jsx": exported(heronOutput()).text }), "a.jsx");
    const [own] = heronOutput().pages[0].lanes[0].points;
    const [read] = (await readCookbook(path)).pages[0].lanes[0].points;
    expect(read.provenance).toEqual({ ...own.provenance, masterConfig: "" });
    expect(read.launch.processes[1]).toEqual(own.launch.processes[1]);
    expect([isCookbook(path), isCookbook(tempFolder())]).toEqual([true, false]);
  });

  test("a file with code is refused, and never run", async () => {
    const folder = tempFolder();
    const code = `export const agentx = (await import("node:fs")).writeFileSync(${JSON.stringify(join(folder, "a.jsx"))}, "ran");`;
    writeFiles(folder, { "a.jsx": code });
    await expect(readCookbook(join(folder, "a.jsx"))).rejects.toThrow("not plain JSON");
    expect(readFileSync(join(folder, "a.jsx"), "utf8")).toBe(code);
  });
});

test.each([
  ["only SGLang launches, not tilert", laneOf("heron-a", [fullPoint(4)], { engine: "tilert" })],
  ["does not know the router smg", laneOf("heron-a", [fullPoint(4, { launch: launchWith({ router: "smg" }) })])],
])("a lane is refused because the component shows or knows less: %s", (reason, lane) => {
  expect(() => deploymentsOf(lane, NEWEST_DIALECT)).toThrow(reason);
});
