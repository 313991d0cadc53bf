import { orLaneError } from "../../lanes/reader.ts";
import { pinWholeLane } from "../../lanes/render.ts";
import type { Upstream } from "../../lanes/upstream.ts";
import { LaneError } from "../../model/errors.ts";
import type { PinnedLane } from "../../model/pipeline/upstream.ts";
import type { LanePlan } from "../../model/snapshot.ts";
import { isOfMain, type Previous } from "../previous.ts";

/** The last sync's lanes of every page whose last key main has deleted. */
export async function frozenPlans({ repository, reader, pin }: Upstream, previous: Previous): Promise<LanePlan[]> {
  const master = await reader.masterAt(pin);
  // A lane that is held against an overlay is there twice: shown, and as its own last resort.
  const ofMain = [...new Map(previous.plans.filter(isOfMain).map((plan) => [plan.key, plan])).values()];
  const deleted = ofMain.filter(({ key }) => !master.keys.includes(key));
  if (deleted.length === 0) return [];

  const configs = await Promise.all(master.keys.map((key) => orLaneError(() => master.lane(key))));
  const livePages = new Set([
    ...configs.flatMap((config) => (config instanceof LaneError ? [] : [config.modelPrefix])),
    ...ofMain.filter(({ key }) => master.keys.includes(key)).map(({ page }) => page),
  ]);
  // Going back in history deletes nothing: the model just did not exist yet.
  const lastPin = previous.snapshot?.pin ?? pin;
  const wentBack =
    lastPin !== pin && (await repository.hasCommit(lastPin)) && (await repository.isAncestor(pin, lastPin));
  return deleted
    .filter(({ page, use }) => !livePages.has(page) && (use === "frozen" || !wentBack))
    .map(({ key, page, points }) => ({ key, page, use: "frozen", points }));
}

/** A lane that the pipeline pins by commit and run. */
export async function pinnedPlan({ repository, reader }: Upstream, key: string, pinned: PinnedLane): Promise<LanePlan> {
  const { use, commit, run, attempt = null, pr = null, date = null } = pinned;
  if (!(await repository.hasCommit(commit))) throw new LaneError(`commit ${commit} cannot be had from upstream`);
  const config = (await reader.masterAt(commit)).lane(key);
  const points = pinWholeLane(config, "verified", { commit, run, attempt, pr, date });
  return { key, page: config.modelPrefix, use, points };
}
