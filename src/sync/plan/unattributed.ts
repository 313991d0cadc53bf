import { orLaneError } from "../../lanes/reader.ts";
import { originAt, pinWholeLane } from "../../lanes/render.ts";
import type { Upstream } from "../../lanes/upstream.ts";
import { LaneError } from "../../model/errors.ts";
import { sameData } from "../../model/same-data.ts";
import type { PointPin } from "../../model/snapshot.ts";
import type { Attribution } from "../attribute.ts";
import type { Previous } from "../previous.ts";

/** Stands in for attribution when no service is asked: every lane is pinned whole, with no run. */
export async function withoutAttribution(upstream: Upstream, keys: string[], previous: Previous): Promise<Attribution> {
  const lanes = await Promise.all(
    keys.map(async (key): Promise<[string, PointPin[]]> => {
      const commit = await oldestSameCommit(upstream, key, previous);
      const config = (await upstream.reader.masterAt(commit)).lane(key);
      return [key, pinWholeLane(config, "unattributed", originAt(commit))];
    }),
  );
  return {
    measured: new Map(lanes),
    unmeasured: [],
    unmeasuredPoints: [],
    failed: new Map(),
    findings: [],
    remarks: [],
  };
}

/** A lane that the pin renders as before keeps its commit, so that moving the pin alone rewrites no page. */
async function oldestSameCommit(
  { repository, reader, pin }: Upstream,
  key: string,
  previous: Previous,
): Promise<string> {
  const last = previous.plans.find((plan) => plan.key === key && plan.points[0]?.status === "unattributed");
  const commit = last?.points[0]?.origin.commit;
  if (!commit || commit === pin || !(await repository.hasCommit(commit))) return pin;
  const [before, now] = await Promise.all([commit, pin].map((each) => orLaneError(() => reader.renderLane(each, key))));
  if (!before || !now || before instanceof LaneError || now instanceof LaneError) return pin;
  return sameData([before.config, before.points], [now.config, now.points]) ? commit : pin;
}
