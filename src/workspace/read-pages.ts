import type { IndexFile, PageFile } from "../model/data-file.ts";
import { DATA_FOLDER, DATA_FORMAT, INDEX_PATH } from "../model/data-file-format.ts";
import { UsageError } from "../model/errors.ts";
import type { Output, Page } from "../model/page.ts";
import { isRecord } from "../model/same-data.ts";
import type { Workspace } from "../model/workspace.ts";
import { digestOf } from "../sources/digest.ts";
import { decodeLane } from "./format/decode-lane.ts";
import { DamagedError, damaged, parseVersioned } from "./format/json-file.ts";
import type { OutputFiles } from "./output-files.ts";

/** A page whose bytes are not those that a sync wrote. */
export interface EditedPage {
  id: string;
  file: string;
  json: unknown;
  decode(): Page;
}

/** Data files that are parsed but not yet decoded. Only edited pages need a schema, which keeps `show` quick. */
interface StoredOutput {
  laneKeys: string[];
  edited: EditedPage[];
  /** The text of each page that is as a sync wrote it, by its id. */
  texts: Map<string, string>;
  decode(): Output;
}

/** With `lanes`, only those are read. */
export function readPages(files: OutputFiles, lanes?: readonly string[]): StoredOutput | undefined {
  for (;;) {
    files.settle();
    const text = files.read(INDEX_PATH);
    if (text === undefined) return undefined;
    const index = parseIndex(text, files.nameOf(INDEX_PATH));
    const entries = index.pages.filter((page) => !lanes || page.lanes.some((key) => lanes.includes(key)));
    const pages = entries.map((entry) => readPageFile(files, entry));
    if (pages.every((page) => page.intact) || !wasRewritten(files, text, pages))
      return storedOutput(index, pages, lanes);
  }
}

export function noOutput({ outputDir, example }: Workspace): UsageError {
  return new UsageError(
    `There is no output in ${outputDir}. Run \`agentx-mirror sync${example ? " --example" : ""}\` first.`,
  );
}

interface PageText {
  id: string;
  path: string;
  file: string;
  text: string | undefined;
  intact: boolean;
}

function readPageFile(files: OutputFiles, entry: IndexFile["pages"][number]): PageText {
  const path = `${DATA_FOLDER}/${entry.file}`;
  const text = files.read(path);
  return {
    id: entry.id,
    path,
    file: files.nameOf(path),
    text,
    intact: text !== undefined && digestOf(text) === entry.sha256,
  };
}

/** Whether a sync replaced the files while they were being read. */
function wasRewritten(files: OutputFiles, indexText: string, pages: PageText[]): boolean {
  files.settle();
  return files.read(INDEX_PATH) !== indexText || pages.some(({ path, text }) => files.read(path) !== text);
}

function storedOutput(index: IndexFile, texts: PageText[], lanes?: readonly string[]): StoredOutput {
  const pages = texts.map(({ id, file, text, intact }) => {
    if (text === undefined) throw new DamagedError(`${file} is missing, though the index lists it`);
    const json = parseVersioned(text, file, DATA_FORMAT);
    return { id, file, text, json, intact, decode: () => decodePage(json as PageFile, lanes) };
  });
  const { repoUrl, pin, hardware, images } = index;
  return {
    laneKeys: index.pages.flatMap((page) => page.lanes),
    edited: pages.filter((page) => !page.intact),
    texts: new Map(pages.filter((page) => page.intact).map(({ id, text }) => [id, text])),
    decode: () => ({ repoUrl, pin, hardware, images, pages: pages.map((page) => page.decode()) }),
  };
}

function decodePage(file: PageFile & { $schema?: string }, keys?: readonly string[]): Page {
  const { $schema: _, format: __, lanes, ...page } = file;
  return { ...page, lanes: lanes.filter(({ key }) => !keys || keys.includes(key)).map(decodeLane) };
}

function parseIndex(text: string, file: string): IndexFile {
  const json = parseVersioned(text, file, DATA_FORMAT);
  const faults = {
    repoUrl: typeof json.repoUrl !== "string",
    pin: typeof json.pin !== "string",
    hardware: !isListOf(json.hardware, ({ id, label }) => typeof id === "string" && typeof label === "string"),
    images: !isListOf(json.images, ({ image, commits }) => typeof image === "string" && isRecord(commits)),
    pages: !isListOf(json.pages, (page) => /^[\w.+-]+\.json$/.test(String(page.file)) && Array.isArray(page.lanes)),
  };
  const field = Object.entries(faults).find(([, isFaulty]) => isFaulty)?.[0];
  if (field) throw damaged(file, `\`${field}\` is missing or malformed`);
  return json as IndexFile;
}

function isListOf(value: unknown, isValid: (item: Record<string, unknown>) => boolean): boolean {
  return Array.isArray(value) && value.every((item) => isRecord(item) && isValid(item));
}
