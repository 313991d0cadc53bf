import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { packagedPath } from "../../src/sources/installation.ts";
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
