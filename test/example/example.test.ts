import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { beforeAll, describe, expect, it } from "vitest";
import { commandSets, launchText, readOutput, readReport } from "../../src/index.ts";
import { runCli } from "../support/cli.ts";
import { readFiles, tempFolder } from "../support/temp.ts";
import { upstreamWith } from "../support/upstream.ts";

const SYNC = ["sync", "--example", "--overlay", "4673"];
const cwd = tempFolder();
const committed = (folder) => readFiles(fileURLToPath(new URL(`../../${folder}`, import.meta.url)));
const sets = () => commandSets(readOutput(`${cwd}/output/example`).pages);

beforeAll(() => runCli(SYNC, { cwd }));

describe("the example", () => {
  it.each(["output/example", "snapshots/example"])("is current in %s (after a change, run `npm start`)", (folder) => {
    const [stored, fresh] = [committed(folder), readFiles(`${cwd}/${folder}`)];
    const paths = Object.keys({ ...stored, ...fresh }).filter((path) => !/^(exports|site)[/\\]/.test(path));
    expect(paths.length).toBeGreaterThan(1);
    expect(paths.filter((path) => stored[path] !== fresh[path])).toEqual([]);
  });

  it("tells the whole story", () => {
    const report = readReport(`${cwd}/output/example`);
    expect(report.overlays).toMatchObject([
      { pr: 4590, applied: false, stale: [expect.any(String)] },
      { pr: 4668, applied: true, use: { headMoved: true } },
      { pr: 4673, applied: true, changed: [expect.any(String)], hides: [expect.anything()] },
    ]);
    expect(report.diff.lanes.find(({ kind }) => kind === "removed").replacedBy).toHaveLength(2);
    expect([report.skipped[0].kind, report.frozen[0].page]).toEqual(["unmeasured", "kestrel"]);
    const oneDate = sets().filter(({ provenance }) => provenance.date === "2026-12-10");
    expect(new Set(oneDate.map(({ provenance }) => provenance.pr))).toEqual(new Set([4660, 4662]));
    expect(sets().some(({ provenance, hardware }) => provenance.recipe.endsWith(".sh") && hardware === "mi355x")).toBe(
      true,
    );
    expect(sets().some(({ engine }) => engine === "vllm")).toBe(true);
  });

  it("prints every command set as valid shell", () => {
    const scripts = sets().map((set) => launchText(set, "https://example.com"));
    expect(scripts.length).toBeGreaterThan(50);
    for (const input of scripts) execFileSync("bash", ["-n"], { input });
  });

  it("always starts from its baseline, and is left alone by a real sync", async () => {
    const before = readFiles(cwd);
    await runCli(["sync", "--example"], { cwd });
    expect(readFiles(cwd)).not.toEqual(before);
    await runCli(SYNC, { cwd });
    expect(readFiles(cwd)).toEqual(before);
    await upstreamWith({ "heron-b300": {} }).sync({ workspace: cwd });
    expect(readFiles(cwd)).toMatchObject(before);
  });
});
