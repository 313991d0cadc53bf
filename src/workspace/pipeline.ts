import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf, UsageError } from "../model/errors.ts";
import { type Pipeline, pipelineSchemas } from "../model/pipeline/index.ts";
import { nearestWord } from "../model/suggest.ts";
import type { Workspace } from "../model/workspace.ts";
import { packagedPath } from "../sources/installation.ts";
import { checkSettings } from "./pipeline/check.ts";
import { mergeSettings, type SettingNode } from "./pipeline/tree.ts";
import { decodeText, parseSettings } from "./pipeline/yaml.ts";

/** Hidden files and editors' backups are left alone; `.yaml.txt` is what Notepad saves. */
const LOOKS_LIKE_SETTINGS = /^([^.#~].*?)\.(ya?ml(?:\.txt)?|json|toml)$/i;

function reading<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new UsageError(`Cannot read ${path}: ${messageOf(error)}. Fix it, or remove it to use the defaults.`);
  }
}

function readText(path: string): string {
  return decodeText(reading(path, () => readFileSync(path)));
}

/** A folder's files by their name without its ending. A file that would go unread is an error. */
function filesIn(folder: string): Map<string, string> {
  const names = Object.keys(pipelineSchemas);
  const files = new Map<string, string>();
  for (const file of existsSync(folder) ? reading(folder, () => readdirSync(folder).sort()) : []) {
    const [, name, ending = ""] = LOOKS_LIKE_SETTINGS.exec(file) ?? [];
    if (!name) continue;
    const path = join(folder, file);
    if (!names.includes(name) || !/^ya?ml$/i.test(ending)) {
      const nearest = nearestWord(name, names);
      const fix = nearest ? `Did you mean ${nearest}.yaml?` : `The files are ${names.join(".yaml, ")}.yaml.`;
      throw new UsageError(`${path} is not a pipeline file, and would be ignored. ${fix}`);
    }
    if (files.has(name)) throw new UsageError(`${files.get(name)} and ${path} both exist. Merge them into one.`);
    files.set(name, path);
  }
  return files;
}

interface SettingsFile {
  path: string;
  text: string;
}

/** The packaged file, with each of the others merged over it in turn. */
function settingsOf(packaged: SettingsFile, layers: SettingsFile[]): SettingNode {
  const empty: SettingNode = { file: packaged.path, line: 1, kind: "map", entries: new Map(), replace: false };
  const [first = empty, ...others] = [packaged, ...layers].map(({ text, path }) => parseSettings(text, path));
  return others.reduce((merged: SettingNode, own) => (own ? mergeSettings(merged, own) : merged), first);
}

/** The packaged defaults, extended by the example's files where it is in use, and then by the workspace's. */
export function loadPipeline(workspace?: Pick<Workspace, "pipelineDir" | "example">): Pipeline {
  const folders = [workspace?.example && packagedPath("src", "example", "pipeline"), workspace?.pipelineDir];
  const layers = folders.flatMap((folder) => (folder ? [filesIn(folder)] : []));
  const sections = Object.entries(pipelineSchemas).map(([name, schema]) => {
    const fileAt = (path: string): SettingsFile => ({ path, text: readText(path) });
    const packaged = fileAt(packagedPath("pipeline", `${name}.yaml`));
    const own = layers
      .flatMap((layer) => layer.get(name) ?? [])
      .map(fileAt)
      .filter(({ text }) => text !== packaged.text);
    return [name, checkSettings(schema, settingsOf(packaged, own))];
  });
  return Object.fromEntries(sections);
}
