import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { readOutput, sync } from "../../src/index.ts";
import { openDocs } from "../../src/lint/docs.ts";
import { filesOf } from "../../src/targets/checkout.ts";
import { TARGETS } from "../../src/targets/index.ts";
import { settingsOf } from "../../src/targets/select.ts";
import { tempFolder, writeFiles } from "../support/temp.ts";
import { KEY, lintOf, pipeline, repoWith } from "./support.ts";

const VLLM = {
  key: { framework: "vllm", image: "vllm/vllm-openai:v0.20.0", model: "example-labs/Heron-400B" },
  recipe: { engine: "vllm", frontend: { type: "vllm", enable_multiple_frontends: false } },
};
const CHECKOUTS = [
  ["sglang-cookbook", {}, { "docs/src/snippets/other.jsx": "" }],
  [
    "vllm-recipes",
    VLLM,
    { "models/example-labs/Heron-400B.yaml": readFileSync("src/example/vllm-recipe.yaml", "utf8") },
  ],
];

/** Writes what an export of main would. */
async function exportMain(id, main, folder) {
  const workspace = tempFolder();
  await sync({ workspace, repo: repoWith({ main }).dir, gitOnly: true, images: false });
  const [output, checkout] = [readOutput(`${workspace}/output`), filesOf(folder)];
  for (const point of output.pages[0].lanes[0].points) point.status = "in-progress";
  const { files } = await TARGETS.find((target) => target.id === id).plan({
    ...{ output, unfiltered: output, refused: [], example: false, settings: settingsOf(pipeline, id) },
    ...{ checkout, committed: checkout, options: { unmeasured: true } },
  });
  writeFiles(folder, Object.fromEntries(files));
}

describe("lint --docs", () => {
  it.each(CHECKOUTS)("compares with %s", async (id, engine, files) => {
    const folder = writeFiles(tempFolder(), files);
    const main = { ...engine, args: { "stream-interval": 10 } };
    const lint = (change) => lintOf({ ...main, main, ...change }, { docs: [openDocs(folder)] });
    expect((await lint()).findings).toMatchObject([
      { code: "docs-missing", message: expect.stringContaining("no AgentX command") },
    ]);

    await exportMain(id, main, folder);
    const { findings, checklist } = await lint();
    expect(findings).toEqual([]);
    expect(checklist.find(({ item }) => item.includes("docs show")).status).toBe("passed");

    expect((await lint({ args: { "stream-interval": 20 } })).findings).toMatchObject([
      {
        message: expect.stringMatching(/At concurrency 4, 8: agg worker --stream-interval is 20 \(docs: 10\)\.$/),
        fix: expect.stringContaining(`sync --overlay 7 && agentx-mirror export ${id} --to`),
      },
    ]);
  });

  describe("against a cookbook that someone else wrote", () => {
    const data = "docs/src/snippets/agentx/acme/heron.jsx";
    const main = { key: { framework: "dynamo-sglang" }, recipe: { frontend: { type: "dynamo" } } };
    const BY_HAND = /^(\/\/.*\n)+/;

    async function lintAgainst(edit, change, options) {
      const folder = tempFolder();
      await exportMain("sglang-cookbook", main, folder);
      const docs = writeFiles(tempFolder(), { [data]: edit(readFileSync(`${folder}/${data}`, "utf8")) });
      return lintOf({ ...main, main, ...change }, { docs: [openDocs(docs)], ...options });
    }

    it("reads a file that is kept by hand, and compares only the serving processes", async () => {
      const edit = (text) => {
        expect(text).toContain("/tmp/etcd");
        return text.replace(BY_HAND, "").replaceAll("/tmp/etcd", "/var/etcd");
      };
      expect(await lintAgainst(edit)).toMatchObject({ findings: [], unchecked: [] });
    });

    it("leaves a lane to a person when a file that names it cannot be read", async () => {
      const { findings, unchecked } = await lintAgainst(() => `export const cells = [{"configKey": "${KEY}"}];`);
      expect({ findings, unchecked }).toMatchObject({
        findings: [],
        unchecked: [{ reason: expect.stringContaining(data) }],
      });
    });

    it("leaves another image to a person", async () => {
      const key = { ...main.key, image: "lmsysorg/sglang:v0.5.23" };
      const lint = await lintAgainst((text) => text, { key });
      expect(lint).toMatchObject({ findings: [], unchecked: [{ reason: expect.stringContaining("v0.5.22") }] });
    });

    it("compares a lane that the export leaves out, and never fails it", async () => {
      const targets = { "sglang-cookbook": { include: { vendor: ["other"] }, exclude: {} } };
      expect(await lintAgainst((text) => text, {}, { targets })).toMatchObject({ findings: [], unchecked: [] });
      expect(await lintAgainst((text) => text, { args: { "page-size": 64 } }, { targets })).toMatchObject({
        findings: [],
        unchecked: [{ reason: expect.stringContaining("--page-size is 64 (docs: unset)") }],
      });
    });
  });

  it("leaves a lane to a person when the checkout is another engine's", async () => {
    const docs = [openDocs(writeFiles(tempFolder(), CHECKOUTS[0][2]))];
    expect(await lintOf(VLLM, { docs })).toMatchObject({ findings: [], unchecked: [{ code: "docs-missing" }] });
  });

  it("refuses a folder that holds no docs", () => {
    expect(() => openDocs(tempFolder())).toThrow(/neither the SGLang cookbook nor the vLLM recipes/);
  });
});
