import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { aLane, anOutput, aPage, aPoint, aProvenance } from "../support/builders.ts";
import { runCli } from "../support/cli.ts";
import { readFiles, tempFolder, writeFiles } from "../support/temp.ts";
import { workspaceWith } from "../support/written-output.ts";

const withPoint = (point) =>
  workspaceWith(anOutput({ pages: [aPage({ lanes: [aLane({ points: [aPoint(point)] })] })] }));
const [old, cwd] = [withPoint({ image: "a:1" }), withPoint({ image: "a:2" })];

it.each([
  [[old], 0, /~ image: a:1 → a:2 \(all points\)/],
  [[cwd, old, "--exit-code"], 1, /~ image: a:2 → a:1/],
  [[old, "--markdown"], 0, /\| image \| `a:1` \| `a:2` \| all points \|/],
  [[old, "--json"], 0, /"before": "a:1",\s+"after": "a:2"/],
  [["output", "--exit-code"], 0, /^No lane differs/],
  [
    [withPoint({ image: "a:2", provenance: aProvenance({ run: "1" }) }), "--exit-code", "--submitted"],
    0,
    /^No lane differs/,
  ],
])("compares folders (%#)", async (args, code, printed) => {
  expect(await runCli(["diff", ...args], { cwd })).toMatchObject({ code, stdout: expect.stringMatching(printed) });
});

it.each([["nowhere"], ["missing.jsx"], [old, "--json", "--markdown"]])(
  "exits 2 for bad arguments (%#)",
  async (...args) => {
    expect(await runCli(["diff", ...args], { cwd })).toMatchObject({ code: 2, stdout: "" });
  },
);

it("finds no difference in a fresh export, and finds an edit to it", async () => {
  const lanes = [aLane(), aLane({ key: "not-exported", engine: "vllm" })];
  const workspace = workspaceWith(
    anOutput({ pages: [aPage({ lanes }), aPage({ id: "ibis", title: "Ibis", lanes: [aLane({ key: "ibis" })] })] }),
  );
  const checkout = writeFiles(tempFolder(), { "docs/src/snippets/.keep": "" });
  await runCli(["export", "sglang-cookbook", "--to", checkout], { cwd: workspace });
  const file = join(
    checkout,
    Object.keys(readFiles(checkout)).find((path) => path.endsWith("heron.jsx")),
  );
  for (const side of [checkout, file])
    expect((await runCli(["diff", side, "--exit-code"], { cwd: workspace })).code).toBe(0);

  writeFileSync(file, readFileSync(file, "utf8").replace('"30000"', '"1"'));
  expect((await runCli(["diff", file], { cwd: workspace })).stdout).toContain("--port: 1 → 30000");
});
