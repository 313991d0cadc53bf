import { attempt, valueIfOk } from "../model/result.ts";
import type { Upstream } from "./pin.ts";

/** The commit of main that deleted a key. */
export interface Deletion {
  commit: string;
  pr: number | null;
}

/** Searches main's history since the last pin. Undefined where the key was not there either, or the pin went back. */
export async function deletionOf(
  { repository, reader, pin }: Upstream,
  key: string,
  lastPin: string,
): Promise<Deletion | undefined> {
  const has = async (commit: string): Promise<boolean> =>
    valueIfOk(await attempt(() => reader.masterAt(commit)))?.keys.includes(key) ?? true;
  const commits = (await has(lastPin)) ? await repository.mainlineSince(lastPin, pin) : [];
  if (commits.length === 0) return undefined;
  let [low, high] = [0, commits.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (await has(commits[middle]?.commit ?? pin)) low = middle + 1;
    else high = middle;
  }
  const { commit = pin, subject = "" } = commits[low] ?? {};
  const [, squashed, merged] = /\(#(\d+)\)\s*$|^Merge pull request #(\d+)/.exec(subject) ?? [];
  return { commit, pr: Number(squashed ?? merged) || null };
}
