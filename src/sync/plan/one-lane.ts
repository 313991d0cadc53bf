import { orLaneError } from "../../lanes/reader.ts";
import { renderPins } from "../../lanes/render.ts";
import type { Upstream } from "../../lanes/upstream.ts";
import { LaneError } from "../../model/errors.ts";
import type { LanePlan, PointPin } from "../../model/snapshot.ts";
import { isOfMain } from "../previous.ts";
import type { Failure, PlanInput } from "./input.ts";

export async function planOf(
  key: string,
  use: LanePlan["use"],
  points: PointPin[],
  upstream: Upstream,
): Promise<LanePlan | Failure> {
  const rendered = await orLaneError(() => renderPins(upstream, key, points));
  if (rendered instanceof LaneError) return { kind: "unrenderable", reason: rendered.message };
  return { key, page: rendered.lane.modelPrefix, use, points };
}

export async function mainPlan(key: string, use: LanePlan["use"], input: PlanInput): Promise<LanePlan | Failure> {
  const { attribution, unreadable, upstream } = input;
  const [broken, failure, points] = [unreadable.get(key), attribution.failed.get(key), attribution.measured.get(key)];
  if (broken) return { kind: "unrenderable", reason: broken };
  if (failure) return { kind: "unavailable", reason: failure };
  if (points) return planOf(key, use, points, upstream);
  const reason = attribution.unmeasured.find(({ lane }) => lane === key)?.reason;
  return { kind: "unmeasured", reason: reason ?? "it is not on main" };
}

/** Main's version of a lane that an overlay covers. Where this sync cannot tell, the last one's stands. */
export async function planLastResort(key: string, input: PlanInput): Promise<LanePlan[]> {
  const plan = await mainPlan(key, "last-resort", input);
  if ("key" in plan) return [plan];
  if (plan.kind === "unmeasured" && input.scope.mainKeys.includes(key)) return [];
  const last = input.previous.plans.find((each) => each.key === key && isOfMain(each));
  const standing = last && (await planOf(key, "last-resort", last.points, input.upstream));
  return standing && "key" in standing ? [standing] : [];
}
