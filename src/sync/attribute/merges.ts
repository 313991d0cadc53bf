import { isCommitId } from "../../model/commit-id.ts";
import { parsePullNumber } from "../../model/pull-number.ts";
import { attempt, valueIfOk } from "../../model/result.ts";
import type { WorkflowInfo } from "../../sources/dashboard-replies.ts";
import type { Repository } from "../../sources/repository.ts";
import { addedEntries, type ChangelogEntry } from "../../upstream/changelog.ts";

/** The merge into main that published a run. Two merges may publish one run. */
export interface PublishingMerge {
  /** Main before and after it. */
  base: string;
  head: string;
  keys: string[];
  pr?: number;
  /** With every changelog entry of the merge: the dashboard keeps only the last, and git has them all. */
  complete(): Promise<Pick<PublishingMerge, "keys" | "pr">>;
}

/** A run that was ingested by hand has branch names here, and so no merge. */
export function mergesOf(changelogs: WorkflowInfo["changelogs"], repository: Repository): PublishingMerge[] {
  return changelogs
    .filter((entry) => isCommitId(entry.base_ref) && isCommitId(entry.head_ref))
    .map(({ base_ref: base, head_ref: head, config_keys: keys, pr_link: link }) => {
      const pr = parsePullNumber(link ?? "");
      let entries: Promise<ChangelogEntry[]> | undefined;
      async function complete(): ReturnType<PublishingMerge["complete"]> {
        entries ??= entriesBetween(base, head, repository);
        const added = await entries;
        return {
          keys: [...keys, ...added.flatMap((entry) => entry.keys)],
          pr: pr ?? added.map((entry) => parsePullNumber(entry.link ?? "")).findLast(Boolean),
        };
      }
      return { base, head, keys, pr, complete };
    });
}

export async function contains(repository: Repository, descendant: string, commit: string): Promise<boolean> {
  if (commit === descendant) return true;
  const served = await Promise.all([repository.hasCommit(commit), repository.hasCommit(descendant)]);
  return served.every(Boolean) && repository.isAncestor(commit, descendant);
}

/** The merges that the pin contains, latest first. */
export async function mergesInPin(
  merges: PublishingMerge[],
  repository: Repository,
  pin: string,
): Promise<PublishingMerge[]> {
  const inPin = await Promise.all(merges.map(({ head }) => contains(repository, pin, head)));
  const kept = merges.filter((_, index) => inPin[index]);
  if (kept.length < 2) return kept;
  const aged = await Promise.all(
    kept.map(async (merge) => ({ merge, age: await repository.commitsBetween(merge.head, pin) })),
  );
  return aged.sort((a, b) => a.age - b.age || (b.merge.pr ?? 0) - (a.merge.pr ?? 0)).map(({ merge }) => merge);
}

async function entriesBetween(base: string, head: string, repository: Repository): Promise<ChangelogEntry[]> {
  if (!(await repository.hasCommit(base))) return [];
  const entries = await attempt(async () => addedEntries(await repository.tree(base), await repository.tree(head)));
  return valueIfOk(entries) ?? [];
}
