import pLimit from "p-limit";
import { TransientLaneError } from "../model/errors.ts";
import { attempt, attemptSync, valueIfOk } from "../model/result.ts";
import type { LaneConfig, Tree } from "../model/upstream.ts";
import type { Upstream } from "./pin.ts";
import { fitTo, type Questions, watched } from "./questions.ts";
import { laneInputs } from "./reader.ts";

// Commits share the config of a key that they spell alike, and most share its files too.
const lastQuestions = new WeakMap<LaneConfig, Questions>();
// In turn, so that each pair of commits finds the questions of the pair before.
const inTurn = pLimit(1);

/**
 * Drops the lanes whose key and files are plainly the same at two commits. Each pull request meets every lane, so this
 * costs a few lookups for each, and leaves the real comparison to the rest.
 */
export async function possiblyTouched(
  { repository, reader }: Pick<Upstream, "repository" | "reader">,
  keys: string[],
  a: string,
  b: string,
): Promise<string[]> {
  const [masterA, masterB] = await Promise.all([reader.masterAt(a), reader.masterAt(b)]);
  const [treeA, treeB] = await Promise.all([repository.tree(a), repository.tree(b)]);
  return inTurn(async () => {
    const [fitsA, fitsB] = [fitTo(treeA), fitTo(treeB)];
    const touched: string[] = [];
    for (const key of keys) {
      const [atA, atB] = [masterA, masterB].map((master) => valueIfOk(attemptSync(() => master.lane(key))));
      const lane = atA === atB ? atA : undefined;
      const last = lane && lastQuestions.get(lane);
      const questions = last && fitsA(last) ? last : lane && (await askAbout(lane, treeA));
      if (!questions || !fitsB(questions)) touched.push(key);
    }
    return touched;
  });
}

/** All that decides which files a lane reads, and those files. Undefined if a read failed, which could hide one. */
async function askAbout(lane: LaneConfig, tree: Tree): Promise<Questions | undefined> {
  const failuresBefore = TransientLaneError.count;
  const watch = watched(tree);
  const inputs = await attempt(() => laneInputs(watch.tree, lane));
  if (!inputs.ok || TransientLaneError.count !== failuresBefore) return undefined;
  for (const path of [...inputs.value.own, ...inputs.value.shared]) watch.tree.blobId(path);
  const questions = watch.questions();
  lastQuestions.set(lane, questions);
  return questions;
}
