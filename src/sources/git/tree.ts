import { posix } from "node:path";
import { compareText } from "../../model/collections.ts";
import { LaneError } from "../../model/errors.ts";
import type { Tree } from "../../model/upstream.ts";
import type { Folder, FolderEntry } from "./folders.ts";

const MAX_LINKS_FOLLOWED = 40;

type Problem = "does not exist" | "leaves the repository" | "is a loop of links" | "is a link that cannot be read";

interface TreeParts {
  commit: string;
  root: Folder;
  /** What each link points to, by its blob. */
  linkTargets: Map<string, string | undefined>;
  readBlob(id: string, path: string): Promise<string>;
}

/** Walks a path as a file system would, following links, but never above the repository's root. */
function lookUp({ root, linkTargets }: TreeParts, path: string): FolderEntry | Problem {
  if (path.startsWith("/")) return "leaves the repository";
  const ahead = path.split("/").reverse();
  const trail: FolderEntry[] = [root];
  let linksFollowed = 0;
  for (let name = ahead.pop(); name !== undefined; name = ahead.pop()) {
    const here = trail.at(-1);
    if (here?.kind !== "folder") return "does not exist";
    if (name === "..") trail.pop();
    if (trail.length === 0) return "leaves the repository";
    if (name === "" || name === "." || name === "..") continue;
    const entry = here.entries.get(name);
    if (!entry) return "does not exist";
    if (entry.kind !== "link") {
      trail.push(entry);
      continue;
    }
    const target = linkTargets.get(entry.id);
    if (target === undefined) return "is a link that cannot be read";
    if (target.startsWith("/")) return "leaves the repository";
    if (++linksFollowed > MAX_LINKS_FOLLOWED) return "is a loop of links";
    ahead.push(...target.split("/").reverse());
  }
  return trail.at(-1) ?? root;
}

function asFolder(found: FolderEntry | Problem): Folder | undefined {
  return typeof found !== "string" && found.kind === "folder" ? found : undefined;
}

/** Links to folders are not entered, as they can form a cycle. */
function filesBelow(parts: TreeParts, folder: Folder, prefix: string): string[] {
  return [...folder.entries].flatMap(([name, entry]) => {
    const path = prefix + name;
    if (entry.kind === "folder") return filesBelow(parts, entry, `${path}/`);
    return entry.kind === "link" && asFolder(lookUp(parts, path)) ? [] : [path];
  });
}

export function createTree(parts: TreeParts): Tree {
  return {
    commit: parts.commit,
    blobId(path) {
      const found = lookUp(parts, path);
      return typeof found === "string" || found.kind === "folder" ? undefined : found.id;
    },
    submodule: (path) => asFolder(lookUp(parts, posix.dirname(path)))?.submodules.get(posix.basename(path)),
    list(path) {
      const folder = asFolder(lookUp(parts, path));
      const prefix = path === "" || path.endsWith("/") ? path : `${path}/`;
      return folder ? filesBelow(parts, folder, prefix).sort(compareText) : [];
    },
    async read(path) {
      const found = lookUp(parts, path);
      if (typeof found === "string") throw new LaneError(`${path} ${found}`);
      if (found.kind === "folder") throw new LaneError(`${path} is a folder, not a file`);
      return parts.readBlob(found.id, path);
    },
  };
}
