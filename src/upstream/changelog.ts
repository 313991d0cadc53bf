import { attemptSync, valueIfOk } from "../model/result.ts";
import type { Tree } from "../model/upstream.ts";
import { layoutOf } from "./layout.ts";
import { isMap, parsePythonYaml } from "./python/yaml.ts";

export interface ChangelogEntry {
  /** Patterns in which `*` stands for any text. */
  keys: string[];
  link?: string;
}

const ENTRY_START = /^(?=-\s)/m;
const LINK_LINE = /^(?:- | {2})pr-link:.*$/m;

/** Undefined where the tree has no changelog. */
export function changelogPath(tree: Tree): string | undefined {
  return [`${layoutOf(tree).root}perf-changelog.yaml`, "perf-changelog.yaml"].find((path) => tree.blobId(path));
}

/** The entries that `head` has and `base` lacks. Each is read alone, since some revisions of the file do not parse. */
export async function addedEntries(base: Tree, head: Tree): Promise<ChangelogEntry[]> {
  const [before, after] = await Promise.all([entryTexts(base), entryTexts(head)]);
  const old = before.map(withoutLink);
  const added = after.filter((text) => {
    const index = old.indexOf(withoutLink(text));
    if (index >= 0) old.splice(index, 1);
    return index < 0;
  });
  return [...added.flatMap(parseEntries), ...(await addedFileEntries(base, head))];
}

async function entryTexts(tree: Tree): Promise<string[]> {
  const path = changelogPath(tree);
  return path ? (await tree.read(path)).split(ENTRY_START) : [];
}

/** A corrected link or blank line does not make an entry new. */
function withoutLink(text: string): string {
  return text.replace(LINK_LINE, "").trim();
}

/** The other form: `perf-changelog/<PR>.yaml`, one entry without a link. */
async function addedFileEntries(base: Tree, head: Tree): Promise<ChangelogEntry[]> {
  const paths = head.list(`${layoutOf(head).root}perf-changelog`).filter((path) => !base.blobId(path));
  const perFile = paths.map(async (path) => {
    const pr = /\/(\d+)\.yaml$/.exec(path)?.[1];
    return pr ? parseEntries(await head.read(path)).map((entry) => ({ ...entry, link: `#${pr}` })) : [];
  });
  return (await Promise.all(perFile)).flat();
}

function parseEntries(text: string): ChangelogEntry[] {
  return [valueIfOk(attemptSync(() => parsePythonYaml(text, "the changelog")))]
    .flat()
    .filter(isMap)
    .map(({ "config-keys": keys, "pr-link": link }) => ({
      keys: [keys].flat().filter((key) => typeof key === "string"),
      link: typeof link === "string" ? link : undefined,
    }));
}
