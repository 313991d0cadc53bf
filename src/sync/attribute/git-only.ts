import type { Upstream } from "../../lanes/pin.ts";
import { originAt, pinWholeLane } from "../../lanes/version.ts";
import { attempt, type Result, success } from "../../model/result.ts";
import { sameData } from "../../model/same-data.ts";
import type { PointPin } from "../../model/snapshot.ts";
import type { Attribution } from "../attribute.ts";
import type { Previous } from "../previous.ts";

/** Stands in for attribution when no service is asked: every lane is pinned whole, with no run. */
export async function withoutAttribution(upstream: Upstream, keys: string[], previous: Previous): Promise<Attribution> {
  const lanes = await Promise.all(
    keys.map(async (key): Promise<[string, Result<PointPin[]>]> => {
      const commit = await oldestSameCommit(upstream, key, previous);
      const config = (await upstream.reader.masterAt(commit)).lane(key);
      return [key, success(pinWholeLane(config, "unattributed", originAt(commit)))];
    }),
  );
  return { lanes: new Map(lanes), unmeasuredPoints: [], withdrawals: [], findings: [], remarks: [] };
}

/** A lane that the pin renders as before keeps its commit, so that moving the pin alone rewrites no page. */
async function oldestSameCommit(
  { repository, reader, pin }: Upstream,
  key: string,
  previous: Previous,
): Promise<string> {
  const last = previous.records.find((each) => each.key === key && each.points[0]?.status === "unattributed");
  const commit = last?.points[0]?.origin.commit;
  if (!commit || commit === pin || !(await repository.hasCommit(commit))) return pin;
  const [before, now] = await Promise.all([commit, pin].map((each) => attempt(() => reader.renderLane(each, key))));
  if (!before?.ok || !now?.ok) return pin;
  return sameData([before.value.config, before.value.points], [now.value.config, now.value.points]) ? commit : pin;
}
