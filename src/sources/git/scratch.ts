import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type FileIds, parseListing } from "./checkout.ts";
import { askRemote, fetchBlobless, fetchBlobs, type Remote } from "./fetch.ts";
import { runGit } from "./process.ts";

/** A trailer with the id of the commit's tree. If the two differ, someone has amended or rebased the commit. */
const TREE_TRAILER = "Agentx-Mirror-Tree";
const NO_FILE = `0 ${"0".repeat(40)}`;

export type Server = Omit<Remote, "gitDir">;

export interface Commit {
  id: string;
  parent?: string;
  /** This tool made it, and nobody has changed it since. */
  isOurs: boolean;
  author: string;
}

interface CommitDraft {
  parent?: string;
  /** New blob ids by path; undefined removes the file. */
  changes: Map<string, string | undefined>;
  subject: string;
  author: { name: string; email: string };
  /** Makes the commit's id depend on its content alone. */
  isTimeless?: boolean;
}

/** A throwaway repository in which commits are made and pushed, so that nobody's checkout is touched. */
export class Scratch {
  private readonly gitDir: string;

  private constructor(gitDir: string) {
    this.gitDir = gitDir;
  }

  static async use<T>(work: (scratch: Scratch) => Promise<T>): Promise<T> {
    const scratch = new Scratch(mkdtempSync(join(tmpdir(), "agentx-mirror-")));
    try {
      await scratch.git(["init", "--bare"]);
      return await work(scratch);
    } finally {
      rmSync(scratch.gitDir, { recursive: true, force: true });
    }
  }

  async defaultBranch(server: Server): Promise<string | undefined> {
    const listing = await askRemote(this.remote(server), ["ls-remote", "--symref", "origin", "HEAD"]);
    return /^ref: refs\/heads\/(\S+)/.exec(listing)?.[1];
  }

  /**
   * The branch's last commit; undefined if there is no such branch. Its whole history is fetched, without file
   * contents, because a fork that is behind refuses a push from a shallow repository.
   */
  async fetchTip(server: Server, branch: string): Promise<Commit | undefined> {
    const ref = `refs/heads/${branch}`;
    const listing = await askRemote(this.remote(server), ["ls-remote", "origin", ref]);
    if (!listing.split("\n").some((line) => line.endsWith(`\t${ref}`))) return undefined;
    await fetchBlobless(this.remote(server), [`+${ref}:${ref}`]);
    const description = await this.git(["rev-list", "-1", "--format=%H%n%T%n%P%n%an%n%B", ref]);
    const [, id = "", tree, parents, author = "", ...message] = description.split("\n");
    return {
      id,
      parent: parents?.split(" ")[0] || undefined,
      author,
      isOurs: message.includes(`${TREE_TRAILER}: ${tree}`),
    };
  }

  async filesAt(commit: string): Promise<FileIds> {
    return parseListing(await this.git(["ls-tree", "-r", "-z", commit]));
  }

  async fetchText(server: Server, blob: string): Promise<string> {
    await fetchBlobs(this.remote(server), [blob]);
    return this.git(["cat-file", "blob", blob]);
  }

  async storeFiles(top: string, paths: string[]): Promise<FileIds> {
    if (paths.length === 0) return new Map();
    const input = paths.map((path) => `${join(top, path)}\n`).join("");
    const ids = (await this.git(["hash-object", "-w", "--stdin-paths"], input)).split("\n");
    return new Map(paths.map((path, index) => [path, ids[index] ?? ""]));
  }

  storeText(text: string): Promise<string> {
    return this.git(["hash-object", "-w", "--stdin"], text);
  }

  async commit({ parent, changes, subject, author, isTimeless }: CommitDraft): Promise<string> {
    const entries = [...changes].map(([path, id]) => `${id ? `100644 ${id}` : NO_FILE}\t${path}\0`);
    await this.git(["read-tree", parent ?? "--empty"]);
    await this.git(["update-index", "-z", "--index-info"], entries.join(""));
    const tree = await this.git(["write-tree", "--missing-ok"]);
    const date = "2000-01-01T00:00:00Z";
    return runGit(["commit-tree", ...(parent ? ["-p", parent] : []), tree], {
      gitDir: this.gitDir,
      config: [
        ["user.name", author.name],
        ["user.email", author.email],
      ],
      env: isTimeless ? { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date } : {},
      input: `${subject}\n\n${TREE_TRAILER}: ${tree}\n`,
    });
  }

  /** With `expected`, fails unless the ref is still there; the empty string means that it must not exist. */
  async push(server: Server, commit: string, ref: string, expected?: string): Promise<void> {
    const force = expected === undefined ? "--force" : `--force-with-lease=${ref}:${expected}`;
    // A fork holds its parent's commits but does not list them. Unless asked, git would fetch and send all their files.
    const remote = this.remote({ ...server, config: [...(server.config ?? []), ["push.negotiate", "true"]] });
    await askRemote(remote, ["push", "--no-thin", "--progress", force, "origin", `${commit}:${ref}`]);
  }

  private remote(server: Server): Remote {
    return { ...server, gitDir: this.gitDir };
  }

  private git(args: string[], input?: string): Promise<string> {
    return runGit(args, { gitDir: this.gitDir, input });
  }
}
