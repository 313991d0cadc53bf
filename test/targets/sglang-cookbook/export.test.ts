import { mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { CommandError } from "../../../src/model/errors.ts";
import { diffOutputs } from "../../../src/report/diff.ts";
import { runExport } from "../../../src/targets/export.ts";
import { readExportRecord } from "../../../src/targets/export-record.ts";
import { sglangCookbook } from "../../../src/targets/sglang-cookbook/index.ts";
import { asCookbook, isCookbook, readCookbook } from "../../../src/targets/sglang-cookbook/read.ts";
import { encodeDataFiles } from "../../../src/workspace/data-files.ts";
import { workspaceAt } from "../../../src/workspace/folders.ts";
import { loadPipeline } from "../../../src/workspace/pipeline.ts";
import { anOutput, aPage } from "../../support/builders.ts";
import { runCli } from "../../support/cli.ts";
import { gitRepo } from "../../support/git-repo.ts";
import { readFiles, tempFolder, writeFiles } from "../../support/temp.ts";
import {
  aStored,
  COMPONENT,
  DATA,
  exported,
  fullPoint,
  HERON,
  heronOutput,
  laneOf,
  outputWith,
  previousFile,
} from "./fixtures.ts";

const IBIS = `${DATA}/acme/ibis.jsx`;
const ibisPage = (overrides) =>
  aPage({ id: "ibis", title: "Ibis", lanes: [laneOf("ibis-a", [fullPoint(4)])], ...overrides });
const twoPages = (ibis) => anOutput({ pages: [...heronOutput().pages, ibisPage(ibis)] });
const changedHeron = (key = "heron-b300-sglang") =>
  outputWith(laneOf(key, [fullPoint(4, { args: [["--page-size", "64"]] })]));

/** A workspace and a checkout; `run` exports an output from one to the other. */
function setUp(files = {}) {
  const workspace = workspaceAt(tempFolder());
  const to = writeFiles(tempFolder(), files);
  function hold(output) {
    rmSync(join(workspace.outputDir, "v1"), { recursive: true, force: true });
    writeFiles(workspace.outputDir, Object.fromEntries(encodeDataFiles(output)));
  }
  async function run(output, options = {}) {
    hold(output);
    const printed = [];
    try {
      const code = await runExport(workspace, sglangCookbook, { to, ...options }, (text) => printed.push(text));
      return { code, text: printed.join("\n") };
    } catch (error) {
      if (!(error instanceof CommandError)) throw error;
      return { code: error.exitCode, text: error.message };
    }
  }
  const record = () => readExportRecord(workspace, "sglang-cookbook");
  return { workspace, to, hold, run, record, files: () => readFiles(to) };
}

test("the command writes the data file and a pull request body, and prints the MDX lines and the validators", async () => {
  const { workspace, to, hold, record, files } = setUp();
  hold(heronOutput());
  const { code, stdout } = await runCli(["export", "sglang-cookbook", "--to", to], { cwd: workspace.root });
  expect(code).toBe(0);
  expect(Object.keys(files())).toEqual([HERON]);
  expect(stdout).toContain('import { agentx } from "/src/snippets/agentx/acme/heron.jsx";');
  expect(stdout).toMatch(/mint validate.*\n.*check_cookbook_configs\.mjs/);
  expect(record()).toMatchObject({ files: [HERON], body: expect.stringContaining("18 of 18 command sets") });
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

describe("ownership", () => {
  test("an edited file stops the whole export and shows the loss, until --force", async () => {
    const edited = { [HERON]: exported(heronOutput()).text.replace('"0.0.0.0"', '"10.9.8.7"') };
    const { run, files } = setUp(edited);
    expect(await run(twoPages(), { adopt: true })).toMatchObject({
      code: 4,
      text: expect.stringMatching(/- \d+: .*10\.9\.8\.7.*--force/s),
    });
    expect((await run(twoPages(), { check: true })).code).toBe(1);
    expect(files()).toEqual(edited);
    expect((await run(twoPages(), { force: true })).code).toBe(0);
    expect(files()[HERON]).toBe(exported(heronOutput()).text);
  });

  test("the previous generator's file is found by its lanes, and taken over only with --adopt, after the diff", async () => {
    const previous = { [`${DATA}/other/name.jsx`]: previousFile(aStored()) };
    const { run, files } = setUp(previous);
    expect(await run(heronOutput(), { force: true })).toMatchObject({
      code: 4,
      text: expect.stringMatching(/--max-running-requests.*--adopt/s),
    });
    expect(files()).toEqual(previous);
    expect(await run(heronOutput(), { adopt: true })).toMatchObject({
      code: 0,
      text: expect.stringContaining("--max-running-requests"),
    });
    expect(files()).toEqual({ [`${DATA}/other/name.jsx`]: exported(heronOutput()).text });
  });

  test("separately maintained files and files of other pages stay, even with --force", async () => {
    const others = {
      [IBIS]: "export const agentx = { cells: make() };",
      [`${DATA}/acme/heron-mi355x.jsx`]: "export const agentxMi355x = {};",
      [`${DATA}/acme/retired.jsx`]: previousFile(aStored({ cells: [] })),
    };
    const { run, files } = setUp(others);
    expect(await run(twoPages(), { force: true, adopt: true })).toMatchObject({
      code: 1,
      text: expect.stringContaining("someone else maintains it"),
    });
    expect(files()).toEqual({ ...others, [HERON]: exported(heronOutput()).text });
  });

  test("a frozen page is written only where the checkout has no file for it", async () => {
    const output = twoPages({ frozen: "Main deleted its last key." });
    const [present, absent] = [setUp({ [IBIS]: previousFile(aStored({ cells: [] })) }), setUp()];
    expect(await present.run(output, { adopt: true })).toMatchObject({
      code: 0,
      text: expect.stringContaining(`Left alone: ${IBIS}`),
    });
    expect(present.files()[IBIS]).toContain("sa-infx-cookbook");
    await absent.run(output);
    expect(Object.keys(absent.files())).toEqual([HERON, IBIS]);
  });

  test("a malformed file is an error and stays, even with --force", async () => {
    const broken = { [HERON]: exported(heronOutput()).text.slice(0, 2000) };
    const { run, files } = setUp(broken);
    expect(await run(twoPages(), { force: true })).toMatchObject({
      code: 2,
      text: expect.stringContaining(`${HERON} is not a cookbook data file`),
    });
    expect(files()).toEqual(broken);
  });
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

describe("paths", () => {
  test("a title or checkpoint cannot leave the data folder", async () => {
    const { run, files } = setUp();
    await run(
      anOutput({
        pages: [ibisPage({ title: '../../"x"', lanes: [laneOf("ibis-a", [fullPoint(4, { checkpoint: "../.." })])] })],
      }),
    );
    expect(Object.keys(files())).toEqual([`${DATA}/model/x.jsx`]);
  });

  test.each(["../../x.jsx", "/tmp/x.jsx", "acme/x.mdx"])("the setting %s is refused", async (path) => {
    const { workspace, run } = setUp();
    writeFiles(workspace.pipelineDir, { "targets.yaml": `sglang-cookbook:\n  files: { heron: ${path} }\n` });
    expect(await run(heronOutput())).toMatchObject({ code: 2, text: expect.stringContaining("files.heron") });
  });

  test.each([`${DATA}/acme`, HERON])("a link out of the checkout at %s is not followed", async (link) => {
    const { to, run } = setUp();
    const outside = tempFolder();
    mkdirSync(join(to, link, ".."), { recursive: true });
    symlinkSync(link === HERON ? join(outside, "new.jsx") : outside, join(to, link));
    expect((await run(heronOutput())).code).toBe(2);
    expect(readFiles(outside)).toEqual({});
  });

  test("two pages never share a file", async () => {
    expect(await setUp().run(twoPages({ title: "Heron" }))).toMatchObject({
      code: 2,
      text: expect.stringContaining("would both be"),
    });
  });

  test("a file is no checkout", async () => {
    const { run, to } = setUp({ README: "text" });
    expect(await run(heronOutput(), { to: join(to, "README") })).toMatchObject({
      code: 2,
      text: expect.stringContaining("is not a folder"),
    });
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
