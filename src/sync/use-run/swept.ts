import type { Tree } from "../../model/upstream.ts";
import { matchesWildcard } from "../../model/wildcard.ts";
import { addedEntries } from "../../upstream/changelog.ts";

/**
 * A sweep runs the lanes that the new changelog entries name. Sibling lanes can give their jobs the same names,
 * so only this tells a lane that was left out from the one that ran.
 */
export async function isLeftOutOfSweep(key: string, base: Tree, run: Tree): Promise<boolean> {
  const patterns = (await addedEntries(base, run)).flatMap((entry) => entry.keys);
  return patterns.length > 0 && !patterns.some((pattern) => matchesWildcard(pattern, key));
}
