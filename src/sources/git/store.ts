import { UnreachableError } from "../../model/errors.ts";
import type { Clone } from "./clone.ts";
import { createFolderReader, type Folder } from "./folders.ts";
import { ObjectReader } from "./objects.ts";
import { askGit, GitError } from "./process.ts";

/** The objects of a clone, and its repair. */
export class Store {
  readonly clone: Clone;
  readonly objects: ObjectReader;
  /** The commits that callers have been told about, and may come back for. */
  readonly knownCommits = new Set<string>();
  rootOf: (commit: string) => Promise<Folder>;
  private repair?: Promise<void>;

  constructor(clone: Clone) {
    this.clone = clone;
    this.objects = new ObjectReader(clone.gitDir);
    this.rootOf = createFolderReader(this.objects);
  }

  ask(args: string[], input?: string): Promise<string | undefined> {
    return askGit(args, { env: { GIT_DIR: this.clone.gitDir }, input });
  }

  /** The commit that a revision names, if it is here. */
  async commitAt(revision: string): Promise<string | undefined> {
    const commit = await this.objects.read(`${revision}^{commit}`);
    if (commit) this.knownCommits.add(commit.id);
    return commit?.id;
  }

  /** Does the work. If git fails on a cached clone, rebuilds that, at most once, and does the work again. */
  async repairing<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work().catch(async (error) => {
        if (!(error instanceof GitError && this.clone.origin)) throw error;
        this.repair ??= this.rebuild();
        await this.repair;
        return work();
      });
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      const advice = this.clone.origin ? "Try again later" : "Check it with `git fsck`, or give --repo its URL";
      throw new UnreachableError(`Git could not read ${this.clone.name} (${error.message}). ${advice}.`);
    }
  }

  private async rebuild(): Promise<void> {
    await this.clone.origin?.rebuild();
    await this.clone.origin?.fetchCommits([...this.knownCommits]);
    this.objects.stop();
    this.rootOf = createFolderReader(this.objects);
  }
}
