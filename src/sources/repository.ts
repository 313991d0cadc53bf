import { remember } from "../model/collections.ts";
import { LaneError, TransientLaneError } from "../model/errors.ts";
import type { Progress } from "../model/progress.ts";
import { attempt, valueIfOk } from "../model/result.ts";
import type { Tree } from "../model/upstream.ts";
import { type BlobReader, createBlobReader, MissingBlobError } from "./git/blobs.ts";
import { cachedClone } from "./git/cache.ts";
import { isGitUrl, localClone } from "./git/clone.ts";
import type { Folder } from "./git/folders.ts";
import { createCommitGraph } from "./git/graph.ts";
import { MAX_OBJECT_MIB } from "./git/objects.ts";
import { createRefs, type Refs } from "./git/refs.ts";
import { Store } from "./git/store.ts";
import { createTree } from "./git/tree.ts";

const MAX_LINK_BYTES = 4096;

/** Upstream's history. Commits are given by their full ids. */
export interface Repository extends Refs {
  /** Throws a LaneError if the repository does not have the commit. */
  tree(commit: string): Promise<Tree>;
  /** Undefined if the commits are unrelated, or a shallow clone ends before they meet. */
  mergeBase(a: string, b: string): Promise<string | undefined>;
  /** A commit is its own ancestor; a missing commit gives false. */
  isAncestor(ancestor: string, descendant: string): Promise<boolean>;
  /** How many commits `to` has that `from` lacks. */
  commitsBetween(from: string, to: string): Promise<number>;
  /** The commits of `to` since `from`, along first parents, oldest first. */
  mainlineSince(from: string, to: string): Promise<{ commit: string; subject: string }[]>;
  close(): void;
}

async function readLinkTarget(readBlob: BlobReader, id: string): Promise<string | undefined> {
  const content = valueIfOk(await attempt(() => readBlob(id, "a link"), MissingBlobError))?.content;
  return content && content.length <= MAX_LINK_BYTES ? content.toString() : undefined;
}

function createRepository(store: Store, branch: string): Repository {
  const refs = createRefs(store, branch);
  const graph = createCommitGraph(store);
  const trees = new Map<string, Promise<Tree>>();
  const answers = new Map<string, Promise<string | undefined>>();
  const linkTargets = new Map<string, string | undefined>();
  const readBlob = createBlobReader(store, likelyCommits);

  /** A pull request is compared with its merge base, so the files of both will be read. */
  async function likelyCommits(): Promise<string[]> {
    const known = [...store.knownCommits];
    const bases = await store.ask(
      ["rev-list", "--boundary", "--stdin"],
      `${known.join("\n")}\n^refs/heads/${branch}\n`,
    );
    return [...known, ...(bases?.match(/(?<=^-)\w+/gm) ?? [])];
  }

  async function hasCommits(...commits: string[]): Promise<boolean> {
    return (await Promise.all(commits.map(refs.hasCommit))).every(Boolean);
  }

  async function mergeBase(a: string, b: string): Promise<string | undefined> {
    const bases = (await hasCommits(a, b)) ? await graph.mergeBases(a, b) : [];
    // After criss-cross merges there are several, and git's own choice counts.
    return bases.length > 1 ? askAbout([a, b], ["merge-base", a, b]) : bases[0];
  }

  async function commitsBetween(from: string, to: string): Promise<number> {
    if (!(await hasCommits(from, to))) return 0;
    const [older, newer] = await Promise.all([graph.ancestorsOf(from), graph.ancestorsOf(to)]);
    return [...newer].filter((commit) => !older.has(commit)).length;
  }

  async function askAbout(commits: string[], args: string[]): Promise<string | undefined> {
    if (!(await hasCommits(...commits))) return undefined;
    return remember(answers, args.join(" "), () => store.repairing(() => store.ask(args)));
  }

  async function rootOf(commit: string): Promise<Folder> {
    if (!(await refs.hasCommit(commit))) throw new TransientLaneError(`the repository does not have commit ${commit}`);
    return store.repairing(() => store.rootOf(commit));
  }

  async function readText(id: string, path: string): Promise<string> {
    const { content } = await readBlob(id, path);
    if (!content) throw new LaneError(`${path} is larger than ${MAX_OBJECT_MIB} MiB`);
    return content.toString();
  }

  async function openTree(commit: string): Promise<Tree> {
    const root = await rootOf(commit);
    const newLinks = root.linkIds.filter((id) => !linkTargets.has(id));
    await Promise.all(newLinks.map(async (id) => linkTargets.set(id, await readLinkTarget(readBlob, id))));
    return createTree({ commit, root, linkTargets, readBlob: readText });
  }

  return {
    ...refs,
    tree: (commit) => remember(trees, commit, () => openTree(commit)),
    mergeBase,
    isAncestor: async (a, b) => (await hasCommits(a, b)) && (await graph.ancestorsOf(b)).has(a),
    commitsBetween,
    async mainlineSince(from, to) {
      const log = await askAbout(
        [from, to],
        ["log", "--first-parent", "--reverse", "--format=%H %s", `${from}..${to}`],
      );
      return [...(log ?? "").matchAll(/^(\w+) (.*)/gm)].map(([, commit = "", subject = ""]) => ({ commit, subject }));
    },
    close: () => store.objects.stop(),
  };
}

/** Opens a local clone in place, or a URL through a blobless clone in the cache. */
export async function openRepository(
  location: string,
  { branch, progress }: { branch: string; progress?: Progress },
): Promise<Repository> {
  const clone = isGitUrl(location) ? await cachedClone(location, branch, progress) : await localClone(location);
  return createRepository(new Store(clone), branch);
}
