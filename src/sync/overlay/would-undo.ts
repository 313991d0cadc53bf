import { orLaneError } from "../../lanes/reader.ts";
import { renderWholeLane } from "../../lanes/render.ts";
import type { Upstream } from "../../lanes/upstream.ts";
import { LaneError } from "../../model/errors.ts";
import { describeLaneChanges } from "../../report/diff.ts";

/** The work on main that a stale pull request would throw away, as changes from the merge base to the pin. */
export async function wouldUndo(upstream: Upstream, key: string, base: string, head: string): Promise<string[]> {
  const has = async (commit: string): Promise<boolean> => (await upstream.reader.masterAt(commit)).keys.includes(key);
  if (!(await has(upstream.pin))) return ["main has retired this lane"];
  const isNew = !(await has(base));
  const [before, after] = await Promise.all(
    [isNew ? head : base, upstream.pin].map((commit) => orLaneError(() => renderWholeLane(upstream, commit, key))),
  );
  const isReadable = before && after && !(before instanceof LaneError) && !(after instanceof LaneError);
  const changes = isReadable ? describeLaneChanges(before.points, after.points) : [];
  if (isNew) return ["main has added its own version of this lane", ...changes];
  return changes.length > 0 ? changes : ["main has changed this lane's files"];
}
