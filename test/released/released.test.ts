// The stored files are never regenerated: see README.md.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { commandSets, readOutput, readReport } from "../../src/index.ts";
import { workspaceAt } from "../../src/workspace/folders.ts";
import { loadPipeline } from "../../src/workspace/pipeline.ts";
import { readSnapshot, snapshotFile } from "../../src/workspace/snapshots.ts";
import { runCli } from "../support/cli.ts";
import { gitRepo } from "../support/git-repo.ts";
import { readFiles, tempFolder, writeFiles } from "../support/temp.ts";

const folders = readdirSync(import.meta.dirname).filter((name) => /^\d/.test(name));
const jsonLines = (text) =>
  text
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

describe.each(folders)("the files of version %s", (version) => {
  const pathOf = (name) => join(import.meta.dirname, version, name);
  const stored = readFiles(pathOf("workspace"));
  const copy = () => writeFiles(tempFolder(), stored);

  it("show the same command sets", async () => {
    const { code, stdout, stderr } = await runCli(["show", "--json", "--conc", "64"], { cwd: copy() });
    expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
    expect(jsonLines(stdout)).toMatchObject(jsonLines(readFileSync(pathOf("show-conc-64.jsonl"), "utf8")));
  });

  it("can be compared, with every command set that the report counted", async () => {
    const { code, stdout } = await runCli(["diff", copy(), "--json", "--exit-code"], { cwd: copy() });
    expect(code).toBe(0);
    const counted = Object.entries(JSON.parse(stored["output/report.json"]).diff.commandSets);
    for (const [kind, { identical, changed, added }] of counted) {
      expect(JSON.parse(stdout).commandSets[kind].identical).toBe(identical + changed + added);
    }
  });

  it("keep every field of the report and the snapshots", () => {
    const workspace = workspaceAt(copy());
    expect(readReport(workspace)).toMatchObject(JSON.parse(stored["output/report.json"]));
    for (const name of readdirSync(workspace.snapshotsDir)) {
      const rewritten = snapshotFile(readSnapshot(workspace, name)).text;
      expect(JSON.parse(rewritten)).toMatchObject(JSON.parse(stored[`snapshots/${name}`]));
    }
  });

  it("still extend the defaults, each pipeline file by itself", () => {
    const defaults = loadPipeline();
    for (const [name, text] of Object.entries(readFiles(pathOf("workspace/pipeline")))) {
      expect(loadPipeline({ pipelineDir: writeFiles(tempFolder(), { [name]: text }) }), name).not.toEqual(defaults);
    }
  });

  it("replay to the same points and evidence", async () => {
    const repo = gitRepo();
    execFileSync("git", ["-C", repo.dir, "fast-import", "--quiet"], {
      input: readFileSync(pathOf("upstream.fast-import")),
    });
    const cwd = copy();
    // Commands are left out, because later rules may rightly change them.
    const points = () =>
      commandSets(readOutput(join(cwd, "output")).pages)
        .filter(({ derived }) => !derived)
        .map(({ page, lane, concs, status, provenance, measurements }) => ({
          page,
          lane,
          concs,
          status,
          provenance,
          measurements,
        }));
    const before = points();
    rmSync(join(cwd, "output"), { recursive: true });
    const latest = readdirSync(join(cwd, "snapshots")).sort().at(-1);
    const { code, stderr } = await runCli(["sync", "--replay", latest, "--repo", repo.dir], { cwd });
    expect(code, stderr).toBeLessThanOrEqual(1);
    expect(points()).toMatchObject(before);
  });
});
