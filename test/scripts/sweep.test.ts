import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { describe, expect, it } from "vitest";
import { CLI } from "../support/cli.ts";
import { tempFolder, writeFiles } from "../support/temp.ts";
import { upstreamWith } from "../support/upstream.ts";

const SCRIPT = fileURLToPath(new URL("../../scripts/sweep.mjs", import.meta.url));
const [A, B, C] = ["heron-b300", "heron-b200", "heron-h200"];

/** The invented repository's commits are all of 2026-09-21. */
function sweep(clone, ...args) {
  const dates = ["--from", "2026-09-14", "--to", "2026-09-28"];
  return spawnSync(process.execPath, [SCRIPT, clone, ...dates, "--cli", CLI, ...args], { encoding: "utf8" });
}

function cliThatRuns(text) {
  const folder = tempFolder();
  writeFiles(folder, { "cli.mjs": text });
  return `${folder}/cli.mjs`;
}

describe("the history sweep", () => {
  it("counts lanes by week, overlays by verdict and skips by kind", () => {
    const broken = (name) => ({ rows: [{ "srt-recipe": name }] });
    const lanes = { [A]: {}, [B]: broken("a.yaml"), [C]: broken("b.yaml") };
    const { repo, first, main, pull } = upstreamWith(lanes);
    const tip = main({ ...lanes, [A]: { concs: [1] } });
    const heads = {
      5: pull(5, {}),
      11: pull(11, { ...lanes, [A]: { concs: [1] }, [B]: {} }),
      12: pull(12, { ...lanes, [A]: { concs: [2] } }, { parent: first }),
    };
    pull(13, { [A]: {} });
    for (const [pr, head] of Object.entries(heads)) repo.git("update-ref", `refs/pull/${pr}/merge`, head);

    const { status, stdout } = sweep(repo.dir, "--above", "10");
    expect(stdout.split("\n").filter((line) => /^\| .*\d/.test(line))).toEqual([
      `| 2026-09-21 | ${tip.slice(0, 8)} | 1 | 2 |`,
      "| all |  | 1 | 2 |",
      "| applied | 1 | 1 | 0 |",
      "| refused as stale | 1 | 1 | 0 |",
      expect.stringMatching(/^\| 2 \| 2 \| the recipe FILE does not exist \| /),
    ]);
    expect(status).toBe(0);
  });

  it.each([
    ["an exit above 1", 'console.error("boom"); process.exit(4);', "exit 4: boom"],
    ["a command that does not load", 'import "./missing.mjs";', "exit 1: "],
    [
      "an internal error",
      `import { mkdirSync, writeFileSync } from "node:fs";
mkdirSync("output/v1", { recursive: true });
writeFileSync("output/v1/index.json", '{"pages": []}');
writeFileSync("output/report.json", '{"held": [], "overlays": [], "skipped": [{"lane": "a", "reason": "internal error: x"}]}');`,
      "| tip | internal error: x |",
    ],
  ])("fails on %s", (_, cli, message) => {
    const { status, stdout } = sweep(upstreamWith({ [A]: {} }).repo.dir, "--cli", cliThatRuns(cli));
    expect(stdout.split("## Crashes")[1]).toContain(message);
    expect(status).toBe(1);
  });

  it.each([
    [[], "is not a git clone"],
    [["--from", "May"], "Write it as"],
    [["--to", "2026-01-01"], "--from is after --to"],
    [["--above", "x"], "whole number"],
    [["--cli", "missing.js"], "npm run build"],
  ])("refuses %j", (args, message) => {
    expect(sweep(tempFolder(), ...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  });
});
