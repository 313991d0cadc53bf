import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { lintWorkingCopy } from "../../src/lint/lint.ts";
import { withWorkingCopy } from "../../src/sources/working-copy.ts";
import { runCli } from "../support/cli.ts";
import { readFiles, tempFolder, writeFiles } from "../support/temp.ts";
import { entry, FIRST_ENTRY, LOG, laneFiles, pipeline, RECIPE, RECIPES, ROOT, repoWith } from "./support.ts";

const NAMED = { [LOG]: `${FIRST_ENTRY}\n${entry({ pr: "XXX" })}` };

function cloned() {
  const folder = tempFolder();
  const git = (...args) => execFileSync("git", ["-C", folder, ...args], { stdio: "pipe" });
  git("clone", repoWith().dir, ".");
  const commit = () => git("-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-am", "change");
  const codes = async () => {
    const lint = await withWorkingCopy(folder, { branch: "main" }, (copy) => lintWorkingCopy(copy, pipeline));
    return lint.findings.map(({ code }) => code);
  };
  return { folder, commit, codes };
}

describe("lint --local", () => {
  it("sees commits on the local main, edits, new files and deletions", async () => {
    const { folder, commit, codes } = cloned();
    expect(await codes()).toEqual([]);
    writeFiles(folder, laneFiles({ args: { "page-size": 64 } }));
    commit();
    expect(await codes()).toEqual(["changelog-missing"]);
    const files = { ...NAMED, [`${RECIPES}/configs/new.sh`]: "git apply x.diff\n" };
    writeFiles(folder, laneFiles({ recipe: { setup_script: "new.sh" }, files }));
    expect(await codes()).toEqual(["patch-waiver"]);
    writeFiles(folder, { [`${ROOT}/docs/waiver/XXXX.md`]: "Why.\n" });
    expect(await codes()).toEqual([]);
    writeFiles(folder, { [LOG]: NAMED[LOG].replace(/.*XXX\n/, "") });
    expect(await codes()).toEqual(["changelog-entry"]);
    writeFiles(folder, NAMED);
    rmSync(`${folder}/${RECIPE}`);
    expect(await codes()).toEqual(["recipe-unresolved"]);
  });

  it("writes nothing in the working copy or its repository", async () => {
    const { folder } = cloned();
    writeFiles(folder, laneFiles({ args: { "enable-hierarchical-cache": true }, files: NAMED }));
    const before = readFiles(folder);
    const { code, stdout } = await runCli(["lint", "--local", ".", "--format", "github"], { cwd: folder });
    expect({ code, stdout }).toEqual({
      code: 1,
      stdout: expect.stringMatching(
        /^::error file=.*kv-label.*\nThe uncommitted edits in \., against \w{12}: 1 finding/,
      ),
    });
    expect(readFiles(folder)).toEqual(before);
  });

  it("refuses a folder that is no working copy", async () => {
    await expect(withWorkingCopy(tempFolder(), { branch: "main" }, async () => {})).rejects.toThrow(
      /not a git working copy/,
    );
  });
});
