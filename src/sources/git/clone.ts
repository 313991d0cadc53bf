import { realpathSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { UsageError } from "../../model/errors.ts";
import { askGit, GitError } from "./process.ts";

/** How a cached clone gets what it lacks. Each call is one round trip when all goes well. */
export interface CloneOrigin {
  /** Updates the branch, and the refs whose full names start with one of these. */
  fetchRefs(prefixes: string[]): Promise<void>;
  /** Fetches those of the commits that the server still has. */
  fetchCommits(ids: string[]): Promise<void>;
  fetchBlobs(ids: string[]): Promise<void>;
  /** Replaces a damaged clone by a new one with the same refs. */
  rebuild(): Promise<void>;
}

export interface Clone {
  /** For messages. */
  name: string;
  gitDir: string;
  /** Absent for a local clone, which is never written to. */
  origin?: CloneOrigin;
}

export function isGitUrl(location: string): boolean {
  return /^([a-z][a-z+]*:\/\/|\w[\w.-]*@\w[\w.-]*:)/.test(location);
}

/** A branch, tag or commit, with `~` or `^` if wanted, and nothing that git could take for an option or a range. */
export function isPlainRevision(text: string): boolean {
  return /^\w[\w./+@-]*([~^]\d*)*$/.test(text) && !text.includes("..");
}

export async function localClone(folder: string): Promise<Clone> {
  const advice = "Give --repo a clone of InferenceX, or its URL.";
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UsageError(`The repository ${folder} is not a folder. ${advice}`);
  }
  const path = realpathSync(folder);
  try {
    // The ceiling keeps git from settling for a repository that merely surrounds the folder.
    const gitDir = await askGit(["rev-parse", "--absolute-git-dir"], {
      folder: path,
      env: { GIT_CEILING_DIRECTORIES: dirname(path) },
    });
    return { name: folder, gitDir: gitDir ?? path };
  } catch (error) {
    if (error instanceof GitError) throw new UsageError(`Git cannot open ${folder} (${error.message}). ${advice}`);
    throw error;
  }
}
