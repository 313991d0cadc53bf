import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { initWorkspace } from "../../src/job/init.ts";
import { packagedPath } from "../../src/sources/installation.ts";
import { TARGETS } from "../../src/targets/index.ts";
import { workspaceAt } from "../../src/workspace/folders.ts";
import { loadPipeline } from "../../src/workspace/pipeline.ts";
import { runCli } from "../support/cli.ts";
import { readFiles, tempFolder, writeFiles } from "../support/temp.ts";

test("its pipeline files freeze no default, and become the defaults when uncommented", async () => {
  const cwd = tempFolder();
  expect((await runCli(["init"], { cwd })).code).toBe(0);
  const pipelineDir = join(cwd, "pipeline");
  expect(loadPipeline({ pipelineDir })).toEqual(loadPipeline());
  for (const [name, text] of Object.entries(readFiles(pipelineDir))) {
    expect(parse(text)).toBeNull();
    expect(parse(text.replace(/^# ?/gm, ""))).toEqual(parse(readFileSync(packagedPath("pipeline", name), "utf8")));
  }
});

test("overwrites nothing, and adds only what is missing", async () => {
  const mine = {
    "pipeline/pages.yaml": "pages: {}\n",
    "pipeline/upstream.yml": "",
    ".github/workflows/agentx-sync.yml": "mine",
  };
  const cwd = writeFiles(tempFolder(), mine);
  expect((await runCli(["init"], { cwd })).stdout).toMatch(
    /kept +pipeline\/pages\.yaml.*wrote +pipeline\/settings\.yaml/s,
  );
  const files = readFiles(cwd);
  expect(files).toMatchObject(mine);
  expect(Object.keys(files)).not.toContain("pipeline/upstream.yaml");
  expect((await runCli(["init"], { cwd })).stdout).not.toContain("wrote");
  expect(readFiles(cwd)).toEqual(files);
});

test("a file in the way stops it with the reason", async () => {
  const result = await runCli(["init"], { cwd: writeFiles(tempFolder(), { pipeline: "a file" }) });
  expect(result).toMatchObject({ code: 4, stderr: expect.stringContaining("was not written") });
});

const WORKFLOW = ".github/workflows/agentx-sync.yml";
const [cookbook, recipes] = TARGETS;

/** An archive is there already, since packing one is slow. */
function aFolder(files = {}) {
  const workspace = workspaceAt(writeFiles(tempFolder(), { ".github/agentx-mirror.tar.gz": "", ...files }));
  return {
    init: async (options) => (await initWorkspace(workspace, options)).join("\n"),
    files: () => readFiles(workspace.root),
    jobs: () => parse(readFiles(workspace.root)[WORKFLOW]).jobs,
    scope: () => loadPipeline(workspace).upstream.scope,
  };
}

test.each([
  [cookbook, { engine: ["sglang"], vendor: ["nvidia"] }],
  [recipes, { engine: ["vllm"], vendor: [] }],
])("--for alone sets the scope, and adds no job: $0.id", async (target, expected) => {
  const { init, jobs, scope } = aFolder();
  expect(await init({ target })).toMatch(/--fork OWNER\/NAME.*itself a fork.*60 idle days/s);
  expect([scope(), Object.keys(jobs())]).toMatchObject([expected, ["sync", "publish"]]);
});

test("each --fork adds its target's job once, and leaves the scope and the edits that are there", async () => {
  const { init, jobs, scope, files } = aFolder({ "pipeline/upstream.yml": "branch: mine" });
  expect(await init({ target: cookbook, fork: "me/sglang" })).toContain("DOCS_TOKEN");
  expect(await init({ target: recipes, fork: "me/vllm" })).toContain("Check that it covers the lanes of vllm-recipes");
  expect(jobs()).toMatchObject({
    "sglang-cookbook": { env: { DOCS: "sgl-project/sglang", FORK: "me/sglang" } },
    "vllm-recipes": { env: { DOCS: "vllm-project/vllm", FORK: "me/vllm" } },
  });
  const before = files();
  expect(await init({ target: cookbook, fork: "other/sglang" })).toContain("edit its FORK");
  expect([files(), scope().engine]).toEqual([before, ["sglang"]]);
  expect(before["pipeline/upstream.yml"]).toMatch(/^branch: mine\n/);
});

test.each([
  [{ fork: "me/sglang" }, "needs --for"],
  [{ target: cookbook, fork: "https://example.com/me/sglang" }, "as owner/name"],
])("a bad --fork writes nothing: $1", async (options, message) => {
  const { init, files } = aFolder();
  await expect(init(options)).rejects.toThrow(message);
  expect(Object.keys(files())).toHaveLength(1);
});

test("a workflow that does not end in its jobs is left as it is", async () => {
  const mine = { [WORKFLOW]: "jobs: {}\nname: Mine\n" };
  const { init, files } = aFolder(mine);
  await expect(init({ target: cookbook, fork: "me/sglang" })).rejects.toThrow("cannot be added");
  expect(files()).toMatchObject(mine);
});
