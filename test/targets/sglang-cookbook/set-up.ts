import { rmSync } from "node:fs";
import { join } from "node:path";
import { CommandError } from "../../../src/model/errors.ts";
import { runExport } from "../../../src/targets/export.ts";
import { readExportRecord } from "../../../src/targets/export-record.ts";
import { sglangCookbook } from "../../../src/targets/sglang-cookbook/index.ts";
import { encodeDataFiles } from "../../../src/workspace/data-files.ts";
import { workspaceAt } from "../../../src/workspace/folders.ts";
import { anOutput, aPage } from "../../support/builders.ts";
import { readFiles, tempFolder, writeFiles } from "../../support/temp.ts";
import { DATA, fullPoint, heronOutput, laneOf, outputWith } from "./fixtures.ts";

export const IBIS = `${DATA}/acme/ibis.jsx`;
export const ibisPage = (overrides) =>
  aPage({ id: "ibis", title: "Ibis", lanes: [laneOf("ibis-a", [fullPoint(4)])], ...overrides });
export const twoPages = (ibis) => anOutput({ pages: [...heronOutput().pages, ibisPage(ibis)] });
export const changedHeron = (key = "heron-b300-sglang") =>
  outputWith(laneOf(key, [fullPoint(4, { args: [["--page-size", "64"]] })]));

/** A workspace and a checkout; `run` exports an output from one to the other. */
export function setUp(files = {}) {
  const workspace = workspaceAt(tempFolder());
  const to = writeFiles(tempFolder(), files);
  function hold(output) {
    rmSync(join(workspace.outputDir, "v1"), { recursive: true, force: true });
    writeFiles(workspace.outputDir, Object.fromEntries(encodeDataFiles(output)));
  }
  async function run(output, options = {}) {
    hold(output);
    const printed = [];
    try {
      const code = await runExport(workspace, sglangCookbook, { to, ...options }, (text) => printed.push(text));
      return { code, text: printed.join("\n") };
    } catch (error) {
      if (!(error instanceof CommandError)) throw error;
      return { code: error.exitCode, text: error.message };
    }
  }
  const record = () => readExportRecord(workspace, "sglang-cookbook");
  return { workspace, to, hold, run, record, files: () => readFiles(to) };
}
