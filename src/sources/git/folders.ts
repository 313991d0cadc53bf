import { remember, unique } from "../../model/collections.ts";
import { LaneError } from "../../model/errors.ts";
import type { ObjectReader } from "./objects.ts";
import { GitError } from "./process.ts";

const MAX_ENTRIES = 500_000;
const MAX_DEPTH = 100;
const ID_BYTES = 20;
const FOLDER_MODE = "40000";
const LINK_MODE = "120000";
const SUBMODULE_MODE = "160000";

interface File {
  kind: "file" | "link";
  id: string;
}

/** Commits share the folders that they have in common, so a second commit costs only what it changed. */
export interface Folder {
  kind: "folder";
  entries: Map<string, FolderEntry>;
  /** The commits of its submodules, by name. */
  submodules: Map<string, string>;
  /** The entries at any depth. */
  size: number;
  /** The blobs of the symbolic links at any depth. */
  linkIds: string[];
}

export type FolderEntry = File | Folder;

function* parseTree(content: Buffer): Generator<{ mode: string; name: string; id: string }> {
  for (let start = 0; start < content.length; ) {
    const space = content.indexOf(0x20, start);
    const end = content.indexOf(0, space);
    if (space < 0 || end < 0) throw new GitError("a tree is malformed");
    const mode = content.toString("latin1", start, space);
    start = end + 1 + ID_BYTES;
    yield { mode, name: content.toString("utf8", space + 1, end), id: content.toString("hex", end + 1, start) };
  }
}

function linkIdsOf(entry: FolderEntry): string[] {
  if (entry.kind === "folder") return entry.linkIds;
  return entry.kind === "link" ? [entry.id] : [];
}

function folderOf(entries: Map<string, FolderEntry>, submodules: Map<string, string>): Folder {
  const children = [...entries.values()];
  const size = children.reduce((sum, entry) => sum + 1 + (entry.kind === "folder" ? entry.size : 0), 0);
  if (size > MAX_ENTRIES) throw new LaneError(`the commit holds more than ${MAX_ENTRIES} files`);
  return { kind: "folder", entries, submodules, size, linkIds: unique(children.flatMap(linkIdsOf)) };
}

/** Returns a function that reads the root folder of a commit. */
export function createFolderReader(objects: ObjectReader): (commit: string) => Promise<Folder> {
  const folders = new Map<string, Promise<Folder>>();

  async function readFolder(name: string, depth: number): Promise<Folder> {
    if (depth > MAX_DEPTH) throw new LaneError(`the commit nests folders more than ${MAX_DEPTH} deep`);
    const tree = await objects.read(name);
    if (!tree) throw new GitError(`${name} is missing`);
    if (!tree.content) throw new LaneError("the commit holds a folder that is too large to list");
    const entries = new Map<string, FolderEntry>();
    const submodules = new Map<string, string>();
    const subfolders: Promise<unknown>[] = [];
    for (const { mode, name, id } of parseTree(tree.content)) {
      if (mode === FOLDER_MODE) subfolders.push(folder(id, depth + 1).then((below) => entries.set(name, below)));
      else if (mode === SUBMODULE_MODE) submodules.set(name, id);
      else entries.set(name, { kind: mode === LINK_MODE ? "link" : "file", id });
    }
    await Promise.all(subfolders);
    return folderOf(entries, submodules);
  }

  function folder(name: string, depth: number): Promise<Folder> {
    return remember(folders, name, () => readFolder(name, depth));
  }

  return (commit) => folder(`${commit}^{tree}`, 0);
}
