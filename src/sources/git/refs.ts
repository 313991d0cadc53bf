import { remember } from "../../model/collections.ts";
import { isCommitId } from "../../model/commit-id.ts";
import { UsageError } from "../../model/errors.ts";
import { batched } from "../batch.ts";
import { isPlainRevision } from "./clone.ts";
import { GitError } from "./process.ts";
import type { Store } from "./store.ts";

/** Finds commits. A name is looked up once, so a ref that moves during a command does not move for it. */
export interface Refs {
  /** The commit that a revision names; by default, the tip of the branch. Throws a UsageError if there is none. */
  resolve(revision?: string): Promise<string>;
  pullHead(pr: number): Promise<string | undefined>;
  /** In one round trip. A pull request without a head is left out. */
  pullHeads(prs: number[]): Promise<Map<number, string>>;
  /** Fetches the commit if it can. Calls that are made together share a round trip. */
  hasCommit(id: string): Promise<boolean>;
  /** In its committer's time zone, as in 2026-08-22. */
  commitDay(id: string): Promise<string>;
}

function refPrefixesOf(revision: string): string[] {
  const name = revision.replace(/[~^].*/, "");
  return name.startsWith("refs/") ? [name] : [`refs/heads/${name}`, `refs/tags/${name}`];
}

export function createRefs(store: Store, branch: string): Refs {
  const { name, origin } = store.clone;
  const commits = new Map<string, Promise<string | undefined>>();
  const fetchRefs = batched<string>(async (prefixes) => origin?.fetchRefs(prefixes));
  const fetchCommits = batched<string>(async (ids) => {
    const present = await Promise.all(ids.map((id) => store.commitAt(id)));
    const missing = ids.filter((_, index) => !present[index]);
    if (missing.length > 0) await origin?.fetchCommits(missing);
  });

  function find(revision: string, fetch: () => Promise<void>): Promise<string | undefined> {
    return remember(commits, revision, () =>
      store.repairing(async () => {
        if (origin) await fetch();
        return store.commitAt(revision);
      }),
    );
  }

  async function hasCommit(id: string): Promise<boolean> {
    return isCommitId(id) && (await find(id, () => fetchCommits(id))) === id;
  }

  async function fetchBranch(): Promise<void> {
    await fetchRefs();
    if (!(await store.commitAt(`refs/heads/${branch}`))) throw new GitError(`the tip of ${branch} is missing`);
  }

  async function lookUp(revision: string | undefined): Promise<string | undefined> {
    if (revision && isCommitId(revision)) return (await hasCommit(revision)) ? revision : undefined;
    const own = revision
      ? await find(revision, () => fetchRefs(...refPrefixesOf(revision)))
      : await find(`refs/heads/${branch}`, fetchBranch);
    return own ?? store.repairing(() => store.commitAt(`refs/remotes/origin/${revision ?? branch}`));
  }

  async function resolve(revision?: string): Promise<string> {
    if (revision !== undefined && !isPlainRevision(revision)) {
      throw new UsageError(`${JSON.stringify(revision)} is not a revision. Give a branch, a tag or a commit.`);
    }
    const commit = await lookUp(revision);
    if (commit) return commit;
    if (!revision) throw new UsageError(`${name} has no branch ${branch}. Name a commit with --ref.`);
    const advice = origin ? "Check the spelling, or give all 40 digits" : "Check the spelling, or fetch it there";
    throw new UsageError(`${name} has no revision ${revision}. ${advice}.`);
  }

  function pullHead(pr: number): Promise<string | undefined> {
    const ref = `refs/pull/${pr}/head`;
    return find(ref, () => fetchRefs(ref));
  }

  async function pullHeads(prs: number[]): Promise<Map<number, string>> {
    const heads = await Promise.all(prs.map(async (pr) => ({ pr, head: await pullHead(pr) })));
    return new Map(heads.flatMap(({ pr, head }) => (head ? [[pr, head]] : [])));
  }

  async function commitDay(id: string): Promise<string> {
    return (await store.repairing(() => store.ask(["rev-list", "-1", "--format=%cs", id])))?.split("\n")[1] ?? "";
  }

  return { resolve, pullHead, pullHeads, commitDay, hasCommit };
}
