import { orLaneError } from "../lanes/reader.ts";
import { compareText, unique } from "../model/collections.ts";
import { LaneError } from "../model/errors.ts";
import type { LanePlan } from "../model/snapshot.ts";
import { frozenPlans, pinnedPlan } from "./plan/frozen.ts";
import { holdMain, holdOrSkip, lastGood } from "./plan/hold.ts";
import type { Part, Plan, PlanInput } from "./plan/input.ts";
import { mainPlan, planLastResort, planOf } from "./plan/one-lane.ts";
import { isOnPage } from "./previous.ts";

export async function planLanes(input: PlanInput): Promise<Plan> {
  const { upstream, scope, overlays, previous, progress } = input;
  const covered = previous.plans.filter(({ key, use }) => use === "last-resort" && !scope.has(key));
  const keys = unique([...scope.mainKeys, ...overlays.taken.keys(), ...covered.map(({ key }) => key)]);
  let done = 0;
  const current = await Promise.all(
    keys.map(async (key) => {
      const part = await (scope.has(key) ? planInScope(key, input) : planOutOfScope(key, input));
      progress?.("Rendering lanes", ++done, keys.length);
      return part;
    }),
  );
  const untouched = await Promise.all(
    [...previous.shown.keys()].filter((key) => !scope.has(key)).map((key) => lastGood(key, input)),
  );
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

async function planInScope(key: string, input: PlanInput): Promise<Part> {
  const { overlays, previous, upstream } = input;
  const taken = overlays.taken.get(key);
  if (!taken && !overlays.retired.has(key)) {
    const plan = await mainPlan(key, "shown", input);
    if ("key" in plan) return { lanes: [plan] };
    return plan.kind === "unmeasured" ? { skipped: [{ lane: key, ...plan }] } : holdMain(key, plan, input);
  }

  const lastResort = await planLastResort(key, input);
  if (!taken) return { lanes: lastResort };
  const plan = "points" in taken ? await planOf(key, "shown", taken.points, upstream) : undefined;
  if (plan && "key" in plan) return { lanes: [{ ...plan, overlay: taken.pr }, ...lastResort] };

  const cause = "failure" in taken ? taken.failure : plan?.reason;
  const reason = `its version in overlay ${taken.pr} cannot be mirrored: ${cause}`;
  if (previous.shown.has(key))
    return merged([await holdOrSkip(key, { kind: "unrenderable", reason }, input), { lanes: lastResort }]);
  if (lastResort[0]) return { lanes: [{ ...lastResort[0], use: "shown", held: reason }] };
  const fix = `Fix the lane in the pull request, or run sync --drop-overlay ${taken.pr}.`;
  return {
    skipped: [{ lane: key, kind: "unrenderable", reason }],
    findings: [{ code: "overlay-lane-skipped", lane: key, message: reason, fix }],
  };
}

async function planOutOfScope(key: string, input: PlanInput): Promise<Part> {
  const { plans, shown } = input.previous;
  const wasCovered = plans.some((plan) => plan.key === key && plan.use === "last-resort");
  if (wasCovered || shown.get(key)?.plan.overlay !== undefined) return { lanes: await planLastResort(key, input) };
  if (shown.has(key)) return {};
  const plan = await mainPlan(key, "donor", input);
  return "key" in plan ? { lanes: [plan] } : {};
}

/** A frozen lane follows today's rules while its commit can be had, and keeps its data after that. */
async function planFrozen(frozen: LanePlan, input: PlanInput): Promise<Part> {
  const plan = await planOf(frozen.key, "frozen", frozen.points, input.upstream);
  if ("key" in plan) return { lanes: [plan] };
  const [last] = await lastGood(frozen.key, input);
  return last ? { lanes: [{ ...last, use: "frozen" }] } : { skipped: [{ lane: frozen.key, ...plan }] };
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
