import type { Lane } from "../../model/page.ts";
import type { LanePlan } from "../../model/snapshot.ts";
import { isOfMain } from "../previous.ts";
import type { Failure, Part, PlanInput } from "./input.ts";
import { planLastResort, planOf } from "./one-lane.ts";

/** The lane exactly as the last sync showed it. If that output has been deleted, its commits must still render. */
export async function lastGood(key: string, input: PlanInput, change: Pick<Lane, "held"> = {}): Promise<LanePlan[]> {
  const last = input.previous.shown.get(key);
  if (!last) return [];
  if (last.lane) return [{ ...last.plan, ...change, kept: { ...last.lane, ...change } }];
  const plan = await planOf(key, last.plan.use, last.plan.points, input.upstream);
  return "key" in plan ? [{ ...last.plan, ...change }] : [];
}

export async function holdOrSkip(key: string, failure: Failure, input: PlanInput): Promise<Part> {
  const lanes = await lastGood(key, input, { held: failure.reason });
  return lanes.length > 0 ? { lanes } : { skipped: [{ lane: key, ...failure }] };
}

/** After an overlay that ends without a merge, the last good data is the version that it covered. */
export async function holdMain(key: string, failure: Failure, input: PlanInput): Promise<Part> {
  const last = input.previous.shown.get(key)?.plan;
  const wasMerged = input.overlays.outcomes.some(({ pr, state }) => pr === last?.overlay && state === "merged");
  const wasMain = last !== undefined && isOfMain(last);
  const [covered] = wasMerged || wasMain ? [] : await planLastResort(key, input);
  if (covered) return { lanes: [{ ...covered, use: "shown", held: failure.reason }] };
  return holdOrSkip(key, failure, input);
}
