import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf, UsageError } from "../model/errors.ts";
import { type Pipeline, pipelineSchemas } from "../model/pipeline/index.ts";
import { nearestWord } from "../model/suggest.ts";
import type { Workspace } from "../model/workspace.ts";
import { packagedPath } from "../sources/installation.ts";
import { checkSettings } from "./pipeline-check.ts";
import { mergeSettings, type Setting } from "./pipeline-tree.ts";
import { decodeText, parseSettings } from "./pipeline-yaml.ts";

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

/** The workspace's files by their name without its ending. A file that would go unread is an error. */
function ownFiles(folder: string): Map<string, string> {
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

function settingsOf(name: string, ownFile: string | undefined): Setting {
  const file = packagedPath("pipeline", `${name}.yaml`);
  const text = readText(file);
  const defaults = parseSettings(text, file) ?? { file, line: 1, kind: "map", entries: new Map(), replace: false };
  if (!ownFile) return defaults;
  const ownText = readText(ownFile);
  const own = ownText === text ? undefined : parseSettings(ownText, ownFile);
  return own ? mergeSettings(defaults, own) : defaults;
}

/** The packaged defaults, extended by the workspace's `pipeline/` files. */
export function loadPipeline(workspace?: Pick<Workspace, "pipelineDir">): Pipeline {
  const own = workspace && ownFiles(workspace.pipelineDir);
  const sections = Object.entries(pipelineSchemas).map(([name, schema]) => [
    name,
    checkSettings(schema, settingsOf(name, own?.get(name))),
  ]);
  return Object.fromEntries(sections);
}
