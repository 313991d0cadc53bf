import { existsSync, renameSync, rmSync } from "node:fs";
import { messageOf, StoppedError, UsageError } from "../../model/errors.ts";
import type { Progress } from "../../model/progress.ts";
import { digestOf } from "../digest.ts";
import { cachePath } from "../installation.ts";
import { withLock } from "../lock.ts";
import type { Clone } from "./clone.ts";
import { fetchBlobless, fetchBlobs, NotServedError, type Remote } from "./fetch.ts";
import { runGit, withoutCredentials } from "./process.ts";

/** One refused commit fails a whole fetch, so the others are asked for again without it. */
async function fetchServedCommits(remote: Remote, ids: string[]): Promise<void> {
  if (ids.length === 0) return;
  const refspecs = ids.map((id) => `+${id}:refs/commits/${id}`);
  try {
    await fetchBlobless(remote, refspecs);
  } catch (error) {
    if (!(error instanceof NotServedError)) throw error;
    const others = ids.filter((id) => !error.message.includes(id));
    if (others.length === ids.length) throw error;
    await fetchServedCommits(remote, others);
  }
}

async function fetchRefs(remote: Remote, branch: string, prefixes: string[]): Promise<void> {
  // Unlike a name, a pattern may match nothing: a pull request that does not exist fails no other.
  const refs = [`refs/heads/${branch}`, ...prefixes.map((prefix) => `${prefix}*`)];
  const refspecs = refs.map((ref) => `+${ref}:${ref}`);
  try {
    await fetchBlobless(remote, refspecs, ["--prune"]);
  } catch (error) {
    if (!(error instanceof NotServedError)) throw error;
    const name = withoutCredentials(remote.url);
    throw new UsageError(`${name} has no branch ${branch}. Check --repo, and \`branch\` in pipeline/upstream.yaml.`);
  }
}

/** Clones into another folder and then renames it, so that a failed fetch leaves the old clone as it was. */
async function replaceClone(remote: Remote, branch: string, prefixes: string[]): Promise<void> {
  const gitDir = `${remote.gitDir}.new`;
  rmSync(gitDir, { recursive: true, force: true });
  await runGit(["init", "--bare", `--initial-branch=${branch}`], { gitDir });
  await fetchRefs({ ...remote, gitDir }, branch, prefixes);
  rmSync(remote.gitDir, { recursive: true, force: true });
  renameSync(gitDir, remote.gitDir);
}

/** Only one process at a time writes to a cached clone. Readers need no lock. */
async function writing(gitDir: string, work: () => Promise<void>): Promise<void> {
  try {
    await withLock(`${gitDir}.locks`, work);
  } catch (error) {
    if (!(error instanceof Error && "syscall" in error)) throw error;
    throw new StoppedError(`Cannot write to the cache (${messageOf(error)}). Free some space, or set XDG_CACHE_HOME.`);
  }
}

/** A blobless bare clone in the cache, made on first use. */
export async function cachedClone(url: string, branch: string, progress?: Progress): Promise<Clone> {
  const name = withoutCredentials(url);
  const gitDir = cachePath("git", digestOf(name).slice(0, 16));
  const remote = { gitDir, url };
  const fetchedPrefixes: string[] = [];
  let isBranchCurrent = false;

  function step(description: string, work: () => Promise<void>): Promise<void> {
    progress?.(description);
    return writing(gitDir, work);
  }

  async function clone(): Promise<void> {
    await replaceClone(remote, branch, fetchedPrefixes);
    isBranchCurrent = true;
  }

  async function update(prefixes: string[]): Promise<void> {
    if (isBranchCurrent && prefixes.length === 0) return;
    await step(`Updating ${name}`, () => fetchRefs(remote, branch, prefixes));
    fetchedPrefixes.push(...prefixes);
    isBranchCurrent = true;
  }

  if (!existsSync(gitDir)) await step(`Cloning ${name}`, async () => (existsSync(gitDir) ? undefined : clone()));
  return {
    name,
    gitDir,
    origin: {
      fetchRefs: update,
      fetchCommits: (ids) => step("Fetching commits", () => fetchServedCommits(remote, ids)),
      fetchBlobs: (ids) => step("Fetching files", () => fetchBlobs(remote, ids)),
      rebuild: () => step(`Rebuilding the damaged cache of ${name}`, clone),
    },
  };
}
