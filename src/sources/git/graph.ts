import { remember } from "../../model/collections.ts";
import { batched } from "../batch.ts";
import type { Store } from "./store.ts";

/** Answers questions about ancestry in memory. A sync asks hundreds, and each would otherwise start git. */
interface CommitGraph {
  /** The commit and its ancestors. The repository must have it. */
  ancestorsOf(commit: string): Promise<Set<string>>;
  /** The common ancestors that no other common ancestor descends from. */
  mergeBases(a: string, b: string): Promise<string[]>;
}

/** Most questions are about the pin, or about one run's commits in a row. */
const SETS_KEPT = 16;

export function createCommitGraph(store: Store): CommitGraph {
  const parents = new Map<string, string[]>();
  const tips: string[] = [];
  const ancestors = new Map<string, Set<string>>();

  const read = batched<string>(async (commits) => {
    const unknown = commits.filter((commit) => !parents.has(commit));
    if (unknown.length === 0) return;
    const range = [...unknown, ...tips.map((tip) => `^${tip}`)].join("\n");
    const listing = await store.repairing(() => store.ask(["rev-list", "--parents", "--stdin"], `${range}\n`));
    for (const [commit = "", ...own] of (listing ?? "").split("\n").map((line) => line.split(" ")))
      parents.set(commit, own);
    tips.push(...unknown);
  });

  function walk(starts: string[], stopsAt?: Set<string>): Set<string> {
    const seen = new Set(starts);
    for (const commit of seen)
      if (!stopsAt?.has(commit)) for (const parent of parents.get(commit) ?? []) seen.add(parent);
    return seen;
  }

  async function ancestorsOf(commit: string): Promise<Set<string>> {
    if (!parents.has(commit)) await read(commit);
    if (ancestors.size > SETS_KEPT) ancestors.clear();
    return remember(ancestors, commit, () => walk([commit]));
  }

  async function mergeBases(a: string, b: string): Promise<string[]> {
    const [ofA] = await Promise.all([ancestorsOf(a), parents.has(b) || read(b)]);
    const common = [...walk([b], ofA)].filter((commit) => ofA.has(commit));
    const older = common.length > 1 ? walk(common.flatMap((commit) => parents.get(commit) ?? [])) : undefined;
    return common.filter((commit) => !older?.has(commit));
  }

  return { ancestorsOf, mergeBases };
}
