import { createHash, randomUUID } from "node:crypto";
import { existsSync, lstatSync, readFileSync, realpathSync, statSync } from "node:fs";
import { isAbsolute, join, relative, sep } from "node:path";
import { compareText, remember, unique } from "../model/collections.ts";
import { LaneError, UsageError } from "../model/errors.ts";
import type { Tree } from "../model/upstream.ts";
import { findCheckout } from "./git/checkout.ts";
import { MAX_OBJECT_MIB } from "./git/objects.ts";
import { askGit } from "./git/process.ts";
import { openRepository, type Repository } from "./repository.ts";

/** A person's clone of upstream, with what they have not committed. It is only ever read. */
export interface WorkingCopy {
  folder: string;
  /** Its history, in which `edited` names the files as they are on disk. */
  repository: Repository;
  edited: string;
  head: string;
  /** The commit of main that it is compared with, and their merge base. */
  pin: string;
  base: string;
}

export async function withWorkingCopy<T>(
  folder: string,
  { branch, ref }: { branch: string; ref?: string },
  work: (copy: WorkingCopy) => Promise<T>,
): Promise<T> {
  const checkout = statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? await findCheckout(folder) : undefined;
  if (!checkout) throw new UsageError(`${folder} is not a git working copy. Give --local a checkout of InferenceX.`);
  const { top } = checkout;
  const history = await openRepository(top, { branch });
  try {
    const head = await history.resolve("HEAD");
    const pin = await history.resolve(ref ?? (await newestRemoteBranch(top, branch)));
    const base = await history.mergeBase(pin, head);
    if (!base) {
      throw new UsageError(
        `${folder} shares no history with ${pin.slice(0, 12)}. Run \`git fetch --unshallow\` there, or give another --ref.`,
      );
    }
    const onDisk = editedTree(top, await history.tree(head), await editedPaths(top));
    const edited = onDisk.commit;
    const repository: Repository = {
      ...history,
      tree: async (commit) => (commit === edited ? onDisk : history.tree(commit)),
      hasCommit: async (commit) => commit === edited || history.hasCommit(commit),
    };
    return await work({ folder, repository, edited, head, pin, base });
  } finally {
    history.close();
  }
}

/** The local branch may hold the person's own commits, and a fork's may lag behind upstream's. */
async function newestRemoteBranch(top: string, branch: string): Promise<string | undefined> {
  const args = ["for-each-ref", "--count=1", "--sort=-committerdate", "--format=%(objectname)"];
  return (await askGit([...args, `refs/remotes/*/${branch}`], { folder: top })) || undefined;
}

/** Neither command refreshes the index, so a file that was only touched is listed too. */
async function editedPaths(top: string): Promise<Set<string>> {
  const listings = await Promise.all([
    askGit(["diff-index", "--name-only", "--ignore-submodules", "-z", "HEAD", "--"], { folder: top }),
    askGit(["ls-files", "--others", "--exclude-standard", "-z"], { folder: top }),
  ]);
  return new Set(listings.flatMap((listing) => listing?.split("\0") ?? []).filter(Boolean));
}

function editedTree(top: string, committed: Tree, edited: Set<string>): Tree {
  const contents = new Map<string, Buffer | undefined>();
  const root = realpathSync(top);

  /** The path behind any links; undefined where it leaves the working copy. */
  function resolved(path: string): string | undefined {
    const full = join(root, path);
    const below = relative(root, existsSync(full) ? realpathSync(full) : full);
    return isAbsolute(below) || below.split(sep)[0] === ".." ? undefined : below.replaceAll(sep, "/");
  }

  function contentOf(path: string): Buffer | undefined {
    return remember(contents, path, () => {
      const stats = lstatSync(join(root, path), { throwIfNoEntry: false });
      if (!stats?.isFile()) return undefined;
      if (stats.size > MAX_OBJECT_MIB * 2 ** 20) throw new LaneError(`${path} is larger than ${MAX_OBJECT_MIB} MiB`);
      return readFileSync(join(root, path));
    });
  }

  return {
    // Results are cached by commit, so files that can change get a new name each time they are read.
    commit: `working-copy-${randomUUID()}`,
    blobId(path) {
      const real = resolved(path);
      if (real === undefined) return undefined;
      if (!edited.has(real)) return committed.blobId(real);
      const content = contentOf(real);
      return content && createHash("sha1").update(`blob ${content.length}\0`).update(content).digest("hex");
    },
    list(folder) {
      const prefix = folder === "" || folder.endsWith("/") ? folder : `${folder}/`;
      return unique([...committed.list(folder), ...[...edited].filter((path) => path.startsWith(prefix))])
        .filter((path) => !edited.has(path) || statSync(join(root, path), { throwIfNoEntry: false })?.isFile())
        .sort(compareText);
    },
    async read(path) {
      const real = resolved(path);
      if (real === undefined) throw new LaneError(`${path} leaves the repository`);
      if (!edited.has(real)) return committed.read(real);
      const content = contentOf(real);
      if (!content) throw new LaneError(`${path} does not exist`);
      return content.toString();
    },
  };
}
