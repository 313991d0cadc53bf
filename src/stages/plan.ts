import { compareText, unique } from "../model/collections.ts";
import { LaneError } from "../model/errors.ts";
import type { Finding, Skipped } from "../model/outcome.ts";
import type { Lane } from "../model/page.ts";
import type { Pipeline } from "../model/pipeline/index.ts";
import type { LanePlan, PointPin, Snapshot } from "../model/snapshot.ts";
import type { Progress } from "../model/workspace.ts";
import type { Attribution } from "./attribute.ts";
import { orLaneError } from "./lane-reader.ts";
import type { Overlays } from "./overlay.ts";
import type { Upstream } from "./pin.ts";
import { frozenPlans, pinnedPlan } from "./plan/frozen.ts";
import type { Scope } from "./plan/scope.ts";
import { isOnPage, type Previous } from "./previous.ts";
import { renderPins } from "./render.ts";

export interface PlanInput {
  upstream: Upstream;
  scope: Scope;
  attribution: Attribution;
  /** Main's keys that cannot be mirrored, with the reason. */
  unreadable: Map<string, string>;
  overlays: Overlays;
  previous: Previous;
  pipeline: Pipeline;
  progress?: Progress;
}

/** Where every lane comes from. Each plan either renders, or has its data in `kept`. */
export interface Plan extends Pick<Snapshot, "lanes" | "missingDonors"> {
  skipped: Skipped[];
  findings: Finding[];
}

type Part = Partial<Plan>;
type Failure = Omit<Skipped, "lane">;

export async function planLanes(input: PlanInput): Promise<Plan> {
  const { upstream, scope, overlays, previous, progress } = input;
  const keys = unique([...scope.mainKeys, ...overlays.taken.keys()]);
  let done = 0;
  const current = await Promise.all(
    keys.map(async (key) => {
      const part = await (scope.has(key) ? planInScope(key, input) : planAsDonor(key, input));
      progress?.("Rendering lanes", ++done, keys.length);
      return part;
    }),
  );
  const untouched = [...previous.shown.keys()].filter((key) => !scope.has(key)).map((key) => lastGood(key, previous));
  const frozen = (await frozenPlans(upstream, previous)).filter(
    ({ key }) => scope.has(key) && !overlays.taken.has(key),
  );
  const live = merged([
    ...current,
    { lanes: untouched.flat(), skipped: previous.report?.skipped.filter(({ lane }) => !scope.has(lane)) },
    ...(await Promise.all(frozen.map((plan) => planFrozen(plan, input)))),
  ]);
  return merged([live, ...(await planPinned(live.lanes, input))]);
}

function merged(parts: Part[]): Plan {
  return {
    lanes: parts
      .flatMap((part) => part.lanes ?? [])
      .sort((a, b) => compareText(`${a.key} ${a.use}`, `${b.key} ${b.use}`)),
    skipped: parts.flatMap((part) => part.skipped ?? []).sort((a, b) => compareText(a.lane, b.lane)),
    findings: parts.flatMap((part) => part.findings ?? []),
    missingDonors: parts.flatMap((part) => part.missingDonors ?? []),
  };
}

async function planOf(
  key: string,
  use: LanePlan["use"],
  points: PointPin[],
  upstream: Upstream,
): Promise<LanePlan | Failure> {
  const rendered = await orLaneError(() => renderPins(upstream, key, points));
  if (rendered instanceof LaneError) return { kind: "unrenderable", reason: rendered.message };
  return { key, page: rendered.lane.modelPrefix, use, points };
}

async function mainPlan(key: string, use: LanePlan["use"], input: PlanInput): Promise<LanePlan | Failure> {
  const { attribution, unreadable, upstream } = input;
  const [broken, failure, points] = [unreadable.get(key), attribution.failed.get(key), attribution.measured.get(key)];
  if (broken) return { kind: "unrenderable", reason: broken };
  if (failure) return { kind: "unavailable", reason: failure };
  if (points) return planOf(key, use, points, upstream);
  const reason = attribution.unmeasured.find(({ lane }) => lane === key)?.reason;
  return { kind: "unmeasured", reason: reason ?? "it is not on main" };
}

async function planInScope(key: string, input: PlanInput): Promise<Part> {
  const { overlays, previous, upstream } = input;
  const taken = overlays.taken.get(key);
  if (!taken && !overlays.retired.has(key)) {
    const plan = await mainPlan(key, "shown", input);
    if ("key" in plan) return { lanes: [plan] };
    return plan.kind === "unmeasured" ? { skipped: [{ lane: key, ...plan }] } : holdOrSkip(key, plan, previous);
  }

  const onMain = await mainPlan(key, "last-resort", input);
  const lastResort = "key" in onMain ? [onMain] : [];
  if (!taken) return { lanes: lastResort };
  const plan = "points" in taken ? await planOf(key, "shown", taken.points, upstream) : undefined;
  if (plan && "key" in plan) return { lanes: [{ ...plan, overlay: taken.pr }, ...lastResort] };

  const cause = "failure" in taken ? taken.failure : plan?.reason;
  const reason = `its version in overlay ${taken.pr} cannot be mirrored: ${cause}`;
  if (previous.shown.has(key))
    return merged([holdOrSkip(key, { kind: "unrenderable", reason }, previous), { lanes: lastResort }]);
  if ("key" in onMain) return { lanes: [{ ...onMain, use: "shown", held: reason }] };
  const fix = `Fix the lane in the pull request, or run sync --drop-overlay ${taken.pr}.`;
  return {
    skipped: [{ lane: key, kind: "unrenderable", reason }],
    findings: [{ code: "overlay-lane-skipped", lane: key, message: reason, fix }],
  };
}

async function planAsDonor(key: string, input: PlanInput): Promise<Part> {
  if (input.previous.shown.get(key)?.plan.overlay === undefined && input.previous.shown.has(key)) return {};
  const plan = await mainPlan(key, input.previous.shown.has(key) ? "last-resort" : "donor", input);
  return "key" in plan ? { lanes: [plan] } : {};
}

/** The lane exactly as the last sync showed it. */
function lastGood(key: string, previous: Previous, change: Pick<Lane, "held"> = {}): LanePlan[] {
  const last = previous.shown.get(key);
  return last ? [{ ...last.plan, ...change, ...(last.lane && { kept: { ...last.lane, ...change } }) }] : [];
}

function holdOrSkip(key: string, failure: Failure, previous: Previous): Part {
  const lanes = lastGood(key, previous, { held: failure.reason });
  return lanes.length > 0 ? { lanes } : { skipped: [{ lane: key, ...failure }] };
}

/** A frozen lane follows today's rules while its commit can be had, and keeps its data after that. */
async function planFrozen(frozen: LanePlan, { upstream, previous }: PlanInput): Promise<Part> {
  const plan = await planOf(frozen.key, "frozen", frozen.points, upstream);
  if ("key" in plan) return { lanes: [plan] };
  return { lanes: lastGood(frozen.key, previous).map((last) => ({ ...last, use: "frozen" })) };
}

async function planPinned(live: LanePlan[], { upstream, pipeline, scope }: PlanInput): Promise<Part[]> {
  const isShown = (key: string): boolean => live.some((plan) => plan.key === key && isOnPage(plan));
  const wanted = Object.entries(pipeline.upstream.pinnedLanes).filter(
    ([key, { use }]) => use === "donor" || !isShown(key),
  );
  return Promise.all(
    wanted.map(async ([key, pinned]): Promise<Part> => {
      const use = scope.has(key) ? pinned.use : "donor";
      const found = await orLaneError(() => pinnedPlan(upstream, key, pinned));
      const plan =
        found instanceof LaneError ? { reason: found.message } : await planOf(key, use, found.points, upstream);
      if ("key" in plan) return { lanes: [plan] };
      const missing = { lane: key, reason: plan.reason };
      return { missingDonors: [missing], skipped: use === "frozen" ? [{ ...missing, kind: "unavailable" }] : [] };
    }),
  );
}
