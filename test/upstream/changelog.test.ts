import { expect, test } from "vitest";
import { addedEntries } from "../../src/upstream/changelog.ts";
import { memoryTree } from "../support/memory-tree.ts";

const entry = (key, link = "XXX") => `- config-keys:\n    - ${key}\n  pr-link: ${link}\n`;
const tree = (files, root = "") =>
  memoryTree(
    Object.fromEntries(
      Object.entries({ "configs/nvidia-master.yaml": "", ...files }).map(([path, text]) => [root + path, text]),
    ),
  );

test.each([
  ["one at the end", `${entry("a")}\n${entry("b")}`, [["b"]]],
  ["one at the start, without a blank line", entry("b") + entry("a"), [["b"]]],
  ["a repeated one", `${entry("a")}\n${entry("a")}`, [["a"]]],
  ["a corrected link", entry("a", "https://github.com/acme/bench/pull/1"), []],
  ["one beside an entry that does not parse", `${entry("a")}- config-keys: [\n${entry("b")}`, [["b"]]],
])("added entries: %s", async (_, text, keys) => {
  const added = await addedEntries(tree({ "perf-changelog.yaml": entry("a") }), tree({ "perf-changelog.yaml": text }));
  expect(added.map((each) => each.keys)).toEqual(keys);
});

test("a file per pull request is an entry, and moving the changelog adds none", async () => {
  const head = tree(
    { "perf-changelog.yaml": entry("a"), "perf-changelog/12.yaml": "config-keys: [b]\n" },
    "inferencex-e2e/",
  );
  expect(await addedEntries(tree({ "perf-changelog.yaml": entry("a") }), head)).toEqual([{ keys: ["b"], link: "#12" }]);
});
