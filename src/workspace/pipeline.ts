import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { remember } from "../model/collections.ts";
import { messageOf, UsageError } from "../model/errors.ts";
import { type Pipeline, pipelineSchemas, ruleIdsOf } from "../model/pipeline/index.ts";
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

type SectionName = keyof typeof pipelineSchemas;

const packagedFiles = new Map<SectionName, { text: string; settings: SettingNode }>();

function packagedFile(name: SectionName): { text: string; settings: SettingNode } {
  return remember(packagedFiles, name, () => {
    const file = packagedPath("pipeline", `${name}.yaml`);
    const text = readText(file);
    const empty: SettingNode = { file, line: 1, kind: "map", entries: new Map(), replace: false };
    return { text, settings: parseSettings(text, file) ?? empty };
  });
}

/** The packaged file, with each of these files merged over it in turn. */
function sectionOf<Name extends SectionName>(name: Name, paths: string[] = []): Pipeline[Name] {
  const packaged = packagedFile(name);
  const merged = paths.reduce((below: SettingNode, path) => {
    const text = readText(path);
    const own = text === packaged.text ? undefined : parseSettings(text, path);
    return own ? mergeSettings(below, own) : below;
  }, packaged.settings);
  return checkSettings(pipelineSchemas[name], merged) as Pipeline[Name];
}

/** The packaged defaults, extended by the example's files where it is in use, and then by the workspace's. */
export function loadPipeline(workspace?: Pick<Workspace, "pipelineDir" | "example">): Pipeline {
  const folders = [workspace?.example && packagedPath("src", "example", "pipeline"), workspace?.pipelineDir];
  const layers = folders.flatMap((folder) => (folder ? [filesIn(folder)] : []));
  const sections = (Object.keys(pipelineSchemas) as SectionName[]).map((name) => {
    const paths = layers.flatMap((layer) => layer.get(name) ?? []);
    return [name, sectionOf(name, paths)];
  });
  const packagedRules = ruleIdsOf({ settings: sectionOf("settings"), clusters: sectionOf("clusters") });
  return { ...Object.fromEntries(sections), packagedRules };
}
