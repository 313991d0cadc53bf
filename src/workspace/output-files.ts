import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DATA_FOLDER, DATA_FORMAT } from "../model/data-file-format.ts";
import { errorCode, messageOf, UsageError } from "../model/errors.ts";
import type { Workspace } from "../model/workspace.ts";
import { tooNew } from "./format/json-file.ts";
import { settleWorkspace } from "./transaction.ts";

/** An output folder, on disk or in git. */
export interface OutputFiles {
  read(path: string): string | undefined;
  /** How messages name a file. */
  nameOf(path: string): string;
  /** Waits for a write in progress, or completes one that was interrupted. */
  settle(): void;
}

export function outputFiles(source: Workspace | string): OutputFiles {
  const folder = typeof source === "string" ? source : source.outputDir;
  return {
    read: (path) => readIfPresent(join(folder, path)),
    nameOf: (path) => join(folder, path),
    settle() {
      if (typeof source !== "string") settleWorkspace(source);
      refuseNewerFolder(listIfPresent(folder), (name) => join(folder, name));
    },
  };
}

/** A later format lives in a folder of its own, such as `v2`. */
export function refuseNewerFolder(names: readonly string[], nameOf: (name: string) => string): void {
  if (names.includes(DATA_FOLDER)) return;
  const newer = names.find((name) => /^v\d+$/.test(name) && Number(name.slice(1)) > DATA_FORMAT);
  if (newer) throw tooNew(nameOf(newer), Number(newer.slice(1)), DATA_FORMAT);
}

/** Git may check files out with CRLF line ends, which is no edit. */
export function readIfPresent(path: string): string | undefined {
  return ifPresent(path, () => readFileSync(path, "utf8").replaceAll("\r\n", "\n"));
}

export function listIfPresent(folder: string): string[] {
  return ifPresent(folder, () => readdirSync(folder)) ?? [];
}

function ifPresent<T>(path: string, read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (errorCode(error) === "ENOENT") return undefined;
    throw new UsageError(`${path} cannot be read (${messageOf(error)}). Fix its permissions, or move it away.`);
  }
}
