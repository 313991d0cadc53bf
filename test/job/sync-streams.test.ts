import { spawnSync } from "node:child_process";
import { describe, expect, it } from "vitest";
import { CLI, cliEnv } from "../support/cli.ts";
import { A, B, scene, tuned } from "./scene.ts";

describe("the command", () => {
  it.each([
    ["a closed stderr", "2>&1 >/dev/null | true", /^$/, "0"],
    ["a full stdout", ">/dev/full", /could not be printed.*\n$/, "1"],
  ])("finishes with %s, and takes several overlays in one option", async (_, redirection, stderr, code) => {
    const { repo, pull, workspace, files } = await scene();
    pull(8, { [A]: tuned(16), [B]: tuned(8) });
    const script = `"$0" "$1" sync --git-only --repo "$2" --overlay 7,8 ${redirection}; echo -n "\${PIPESTATUS[0]}"`;
    const options = { cwd: workspace, env: cliEnv(), encoding: "utf8" };
    const result = spawnSync("bash", ["-c", script, process.execPath, CLI, repo.dir], options);
    expect(result).toMatchObject({ stdout: code, stderr: expect.stringMatching(stderr) });
    expect(JSON.parse(files("output")["report.json"]).overlays).toMatchObject([{ pr: 7 }, { pr: 8 }]);
  });
});
