import * as z from "zod";
import { indexFileSchema, pageFileSchema, snapshotFileSchema } from "../model/data-file.ts";
import { DATA_FOLDER, DATA_FORMAT, INDEX_PATH } from "../model/data-file-format.ts";
import type { Output, Page } from "../model/page.ts";
import { reportSchema } from "../model/report.ts";
import { sameData } from "../model/same-data.ts";
import { digestOf } from "../sources/digest.ts";
import { encodeLane } from "./format/encode-lane.ts";
import { jsonText, spread } from "./format/json-text.ts";

const SCHEMAS = { index: indexFileSchema, page: pageFileSchema, report: reportSchema, snapshot: snapshotFileSchema };

/** The data files and their JSON Schemas, by path below the output folder. An unchanged page keeps its stored text. */
export function encodeDataFiles(
  { pages, ...output }: Output,
  stored: { output?: Output; texts?: Map<string, string> } = {},
): Map<string, string> {
  const files = new Map<string, string>();
  const taken = new Set(["index"]);
  const entries = pages.map((page) => {
    const isUnchanged = stored.output?.pages.some((each) => sameData(each, page));
    const text = (isUnchanged && stored.texts?.get(page.id)) || pageText(page);
    const file = freeFileName(page.id, taken);
    files.set(`${DATA_FOLDER}/${file}`, text);
    return spread({
      id: page.id,
      title: page.title,
      file,
      sha256: digestOf(text),
      lanes: page.lanes.map(({ key }) => key),
    });
  });
  files.set(INDEX_PATH, fileText("index", { ...output, pages: entries }));
  for (const [name, schema] of Object.entries(SCHEMAS)) {
    // As input, objects accept unknown fields, so a file with a field that was added later still validates.
    const text = `${JSON.stringify(z.toJSONSchema(schema, { io: "input" }), null, 1)}\n`;
    files.set(`${DATA_FOLDER}/${schemaPath(name)}`, text);
  }
  return files;
}

function pageText(page: Page): string {
  return fileText("page", { ...page, lanes: page.lanes.map(encodeLane) });
}

function fileText(schema: keyof typeof SCHEMAS, fields: object): string {
  return jsonText(spread({ $schema: schemaPath(schema), format: DATA_FORMAT, ...fields }));
}

function schemaPath(name: string): string {
  return `schemas/${name}.schema.json`;
}

/** No page id holds a `+`. Some file systems ignore case, so names must differ by more than that. */
function freeFileName(id: string, taken: Set<string>): string {
  const stem = id.replace(/^\.|[^\w.-]/g, "_").slice(0, 100);
  let name = stem;
  for (let number = 2; taken.has(name.toLowerCase()); number++) name = `${stem}+${number}`;
  taken.add(name.toLowerCase());
  return `${name}.json`;
}
