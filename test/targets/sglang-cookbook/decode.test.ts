import { describe, expect, test } from "vitest";
import { UsageError } from "../../../src/model/errors.ts";
import { ownerOf, parseDataFile } from "../../../src/targets/sglang-cookbook/data-file.ts";
import { aBlock, aStored, aStoredCell, exported, heronOutput, previousFile } from "./fixtures.ts";

function decoded(overrides) {
  return parseDataFile(previousFile(aStored(overrides)), "heron.jsx").cookbook;
}

function blocksAt(cookbook, cell, point = 0, router = "sglang") {
  return cookbook.cells[cell].points[point].launches[router].blocks;
}

describe("the previous generator's compression", () => {
  test("a block inherits from another cell: drop, own keys, diff, then the shared env", () => {
    const parent = aBlock({ local_ranks: [0, 1], env: { A: "1" }, args: [["--port", "1"], ["--gone"], ["--tp", "4"]] });
    const diff = { args: { "--gone": null, "--tp": ["8"], "--bare": [] }, env: { B: "2" } };
    const child = { ref: [1, "sglang", 0], drop: ["local_ranks"], workers: 3, diff };
    const cells = [aStoredCell({ blocks: [child, { ...child, envRef: 0 }] }), aStoredCell({ blocks: [parent] })];
    const [first, second] = blocksAt(decoded({ cells, envs: [{ C: "3" }] }), 0);
    expect(first).toEqual(
      aBlock({ workers: 3, env: { A: "1", B: "2" }, args: [["--port", "1"], ["--bare"], ["--tp", "8"]] }),
    );
    expect(second.env).toEqual({ C: "3" });
  });

  test("a patch is relative to the first point, never to the one before", () => {
    const other = aBlock({ cmd: "other" });
    const patches = [
      undefined,
      [{ env: { A: "1" } }],
      [{ env: { B: "2" } }],
      [{ block: other }],
      { replace: [other, other] },
      null,
    ];
    const points = patches.map((patch, index) => ({ concs: [index], kv: "none", patch: { sglang: patch } }));
    const cookbook = decoded({ cells: [aStoredCell({ points })] });
    expect(patches.map((_, index) => blocksAt(cookbook, 0, index))).toEqual([
      [aBlock()],
      [aBlock({ env: { A: "1" } })],
      [aBlock({ env: { B: "2" } })],
      [other],
      [other, other],
      [aBlock()],
    ]);
  });

  test("a point's provenance wins over its cell's, and addresses read as ids", () => {
    const repo = "https://github.com/acme/bench";
    const urls = {
      runUrl: `${repo}/actions/runs/7/attempts/2`,
      recipeUrl: `${repo}/blob/abc/recipes/a.yaml`,
      jobUrl: null,
    };
    const points = [{ concs: [1], kv: "none", status: "in-progress", ...urls }];
    const { cells } = decoded({ cells: [aStoredCell({ prov: { status: "verified", pr: "5" }, points })] });
    expect(cells[0].points[0].prov).toEqual({
      status: "in-progress",
      pr: "5",
      run: "7/attempts/2",
      recipe: "recipes/a.yaml",
    });
  });
});

const withBlocks = (...blocks) => previousFile(aStored({ cells: [aStoredCell({ blocks })] }));
const withCell = (overrides) => previousFile(aStored({ cells: [aStoredCell(overrides)] }));

test.each([
  ["an empty file", "", "does not start with `export const NAME =`"],
  ["a cut file", previousFile(aStored()).slice(0, 300), "not plain JSON"],
  ["code in the value", 'export const agentx = {\n"a": 1,\n b: process.exit(1)};', "not plain JSON at line 3"],
  ["code after the value", `${previousFile(aStored())}process.exit(1);`, "not plain JSON"],
  ["another shape", "export const agentx = [];", "expected object"],
  ["a cell without points", withCell({ points: [] }), "cells.0.points"],
  ["no status", withCell({ prov: {} }), "has no status"],
  ["no submitted router", withCell({ submitted: "constructor" }), "lacks its submitted router"],
  [
    "a missing file",
    withCell({ points: [{ concs: [1], kv: "none", files: { sglang: ["x#1"] } }] }),
    "missing file x#1",
  ],
  ["a cycle", withBlocks({ from: 0 }), "inherits from itself"],
  ["a missing cell", withBlocks({ ref: [9, "sglang", 0] }), "cells[9], which does not exist"],
  ["a missing env", withBlocks(aBlock({ envRef: 2 })), "envs[2]"],
  ["half a block", withBlocks({ kind: "worker" }), "is not a whole block"],
])("%s is a usage error that names the file", (_, text, cause) => {
  const parse = () => parseDataFile(text, "org/heron.jsx");
  expect(parse).toThrow(UsageError);
  expect(parse).toThrow("org/heron.jsx is not a cookbook data file");
  expect(parse).toThrow(cause);
});

test.each([
  ["as written", (text) => text, "ours"],
  ["checked out on Windows", (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`, "ours"],
  ["with another value", (text) => text.replace('"30000"', '"30001"'), "edited"],
  ["with a comment on top", (text) => `// mine\n${text}`, "edited"],
  ["without its hash", (text) => text.replace(/ \(sha256:\w+\)/, ""), "edited"],
  ["without its header", (text) => text.slice(text.indexOf("export")), "separate"],
  ["of the previous generator", () => previousFile(aStored()), "previous"],
])("a file %s can be read, and its owner is known", (_, change, owner) => {
  const text = change(exported(heronOutput()).text);
  expect(ownerOf(text)).toBe(owner);
  expect(parseDataFile(text, "heron.jsx").cookbook.cells).toHaveLength(1);
});
