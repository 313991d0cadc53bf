import { join } from "node:path";
import { expect, test } from "vitest";
import { writeSite } from "../../../src/targets/site/write-site.ts";
import { encodeDataFiles } from "../../../src/workspace/data-files.ts";
import { workspaceAt } from "../../../src/workspace/folders.ts";
import { anOutput } from "../../support/builders.ts";
import { readFiles, tempFolder, writeFiles } from "../../support/temp.ts";

function synced() {
  const workspace = workspaceAt(tempFolder());
  writeFiles(workspace.outputDir, Object.fromEntries(encodeDataFiles(anOutput())));
  return workspace;
}

test("writes one file below the output folder, the same from any workspace", async () => {
  const [first, second] = [synced(), synced()];
  expect(await writeSite(first)).toBe(join(first.outputDir, "site/index.html"));
  const elsewhere = join(tempFolder(), "new/folder");
  await writeSite(second, elsewhere);
  expect(readFiles(elsewhere)).toEqual(readFiles(join(first.outputDir, "site")));
  expect(Object.keys(readFiles(elsewhere))).toEqual(["index.html"]);
});

test("replaces its own page, and leaves the folder's other files", async () => {
  const folder = writeFiles(tempFolder(), {
    "index.html": '<meta name="generator" content="agentx-mirror">',
    CNAME: "x",
  });
  await writeSite(synced(), folder);
  expect(readFiles(folder)).toEqual({ "index.html": expect.stringContaining("acme/Heron-FP4"), CNAME: "x" });
});

test.each([
  ["someone else's index.html", { "index.html": "mine" }, ".", /index.html was not written by agentx-mirror/],
  ["a folder named index.html", { "index.html/a": "mine" }, ".", /index.html was not written by agentx-mirror/],
  ["a file for a folder", { page: "mine" }, "page", /page is a file/],
])("refuses %s", async (_, files, to, message) => {
  const folder = writeFiles(tempFolder(), files);
  await expect(writeSite(synced(), join(folder, to))).rejects.toMatchObject({
    exitCode: 2,
    message: expect.stringMatching(message),
  });
  expect(readFiles(folder)).toEqual(files);
});

test("before any sync, says to run one and writes nothing", async () => {
  const workspace = workspaceAt(tempFolder());
  await expect(writeSite(workspace)).rejects.toThrow(/sync/);
  expect(readFiles(workspace.root)).toEqual({});
});
