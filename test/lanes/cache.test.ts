import { utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { openComputationCache } from "../../src/lanes/cache.ts";
import { LaneError, SubmissionError, TransientLaneError } from "../../src/model/errors.ts";
import { trimFolder } from "../../src/sources/disk-cache.ts";
import { memoryTree } from "../support/memory-tree.ts";
import { readFiles, tempFolder, writeFiles } from "../support/temp.ts";

test.each([LaneError, SubmissionError])("a cached failure keeps its type: %o", async (Refusal) => {
  let renders = 0;
  const render = () =>
    openComputationCache()
      .byReads(Refusal.name, memoryTree({}), async () => {
        renders++;
        throw new Refusal("no");
      })
      .catch((error) => error.constructor);
  expect([await render(), await render(), renders]).toEqual([Refusal, Refusal, 1]);
});

test("a result is reused wherever the files that it read are the same, however many other versions came between", async () => {
  const computed = [];
  const at = (text, other) =>
    openComputationCache().byReads("versions", memoryTree({ read: text, other }), async (tree) => {
      computed.push(text);
      return [await tree.read("read")];
    });
  const versions = Array.from({ length: 40 }, (_, index) => `version ${index}`);
  for (const other of ["a", "b"]) for (const text of versions) expect(await at(text, other)).toEqual([text]);
  expect(computed).toEqual(versions);
});

test("a result that may rest on a passing failure is not kept", async () => {
  const verdict = (work) => openComputationCache().byKey("verdict", () => work().catch(() => ["unreadable"]));
  expect(await verdict(() => Promise.reject(new TransientLaneError("too slow")))).toEqual(["unreadable"]);
  expect(await verdict(async () => ["changed"])).toEqual(["changed"]);
  expect(await verdict(async () => ["computed again"])).toEqual(["changed"]);
});

test("a folder over its limit keeps its newest files", () => {
  const folder = tempFolder();
  const names = ["d", "a", "c", "b", "e"];
  writeFiles(folder, Object.fromEntries(names.map((name) => [name, "0123456789"])));
  for (const [time, name] of names.entries()) utimesSync(`${folder}/${name}`, time, time);
  trimFolder(folder, 50);
  expect(Object.keys(readFiles(folder))).toHaveLength(5);
  trimFolder(folder, 40);
  expect(Object.keys(readFiles(folder)).sort()).toEqual(["b", "e"]);
});
