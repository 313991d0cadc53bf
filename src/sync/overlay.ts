import { orLaneError } from "../lanes/reader.ts";
import type { Upstream } from "../lanes/upstream.ts";
import { ascending, groupBy } from "../model/collections.ts";
import { LaneError, UnreachableError } from "../model/errors.ts";
import type { OverlayOutcome } from "../model/outcome.ts";
import type { LanePlan, PointPin, RememberedOverlay } from "../model/snapshot.ts";
import type { GitHub } from "../sources/github.ts";
import type { Claim } from "./overlay/claims.ts";
import { evidenceFor } from "./overlay/evidence.ts";
import { awaitingDashboard } from "./overlay/merged.ts";
import { pinOverlaidLane } from "./overlay/points.ts";

/** A lane that an overlay takes: its points, or why it must be held. */
type TakenLane = { pr: number } & ({ points: PointPin[] } | { failure: string });

export interface Overlays {
  outcomes: OverlayOutcome[];
  remembered: RememberedOverlay[];
  taken: Map<string, TakenLane>;
  retired: Set<string>;
}

interface OverlayInput {
  upstream: Upstream;
  claims: Claim[];
  github?: GitHub;
  /** Main's lanes, as the dashboard attributes them. */
  onMain: Map<string, PointPin[]>;
  previous: LanePlan[];
}

interface Settled {
  claim: Claim;
  outcome: OverlayOutcome;
  takes: string[];
  retires: string[];
}

/** Gives each lane to the first overlay that claims it, and pins its points. */
export async function overlay(input: OverlayInput): Promise<Overlays> {
  const settled: Settled[] = [];
  for (const claim of input.claims) settled.push(refuseClash(await settle(claim, input), settled));
  const pinned = await Promise.all(settled.map((each) => pinLanes(each, input)));
  return {
    outcomes: pinned.map(({ outcome }) => outcome),
    remembered: settled.filter(({ outcome }) => !outcome.ended).map(memoryOf),
    taken: new Map(pinned.flatMap(({ lanes }) => lanes)),
    retired: new Set(settled.flatMap(({ retires }) => retires)),
  };
}

async function settle(claim: Claim, input: OverlayInput): Promise<Settled> {
  const { outcome, pull, merge } = claim;
  if (outcome.unread) {
    return { claim, outcome, takes: pull.remembered?.lanes ?? [], retires: pull.remembered?.retired ?? [] };
  }
  if (!outcome.applied) return { claim, outcome, takes: [], retires: [] };
  if (!merge) return { claim, outcome, takes: [...outcome.added, ...outcome.changed], retires: outcome.retired };

  const takes = await awaitingDashboard({ pr: pull.pr, lanes: outcome.alreadyOnMain }, input);
  if (takes.length === 0) return { claim, outcome: { ...outcome, applied: false, ended: true }, takes, retires: [] };
  const remark = "It is merged, and stays until the dashboard shows its run. If none will come, drop the overlay.";
  return { claim, outcome: { ...outcome, remarks: [...outcome.remarks, remark] }, takes, retires: [] };
}

function refuseClash(later: Settled, earlier: Settled[]): Settled {
  // A merged pull request is main's version of its lanes, so an open one may replace it.
  const rivals = earlier.filter(({ claim }) => !claim.merge);
  if (later.claim.merge) {
    const free = later.takes.filter(
      (key) => !rivals.some(({ takes, retires }) => [...takes, ...retires].includes(key)),
    );
    return { ...later, takes: free };
  }
  for (const { outcome, takes, retires } of rivals) {
    const shared = [
      ...later.takes.filter((key) => takes.includes(key) || retires.includes(key)),
      ...later.retires.filter((key) => takes.includes(key)),
    ];
    if (shared.length === 0) continue;
    const refusal = `overlay ${outcome.pr} already takes ${shared.join(", ")}; drop one of the two with --drop-overlay`;
    return { ...later, outcome: { ...later.outcome, applied: false, refusal }, takes: [], retires: [] };
  }
  return later;
}

function memoryOf({ claim: { pull }, outcome, takes, retires }: Settled): RememberedOverlay {
  const { pr, head, applied } = outcome;
  return { pr, head, applied, ...(pull.discovered && { discovered: true }), lanes: takes, retired: retires };
}

async function pinLanes(
  { claim, outcome, takes }: Settled,
  { upstream, github, onMain, previous }: OverlayInput,
): Promise<{ outcome: OverlayOutcome; lanes: [string, TakenLane][] }> {
  const { pr, head } = outcome;
  const holdAll = (failure: string): [string, TakenLane][] => takes.map((key) => [key, { pr, failure }]);
  if (outcome.unread || takes.length === 0) return { outcome, lanes: holdAll(outcome.refusal ?? "") };
  const use = await evidenceFor(claim.pull, github, previous);
  if (use instanceof UnreachableError) return { outcome, lanes: holdAll(use.message) };

  const lanes = await Promise.all(
    takes.map(async (key): Promise<[string, TakenLane]> => {
      const points = await orLaneError(() => pinOverlaidLane(upstream, { key, pr, head, merge: claim.merge, use }));
      return [key, points instanceof LaneError ? { pr, failure: points.message } : { pr, points }];
    }),
  );
  const pinsOf = (lane: TakenLane): PointPin[] => ("points" in lane ? lane.points : []);
  const verified = lanes.flatMap(([, lane]) => pinsOf(lane)).find(({ status }) => status === "verified-pr")?.origin;
  const hides = lanes.flatMap(([key, lane]) => hiddenPoints(key, pinsOf(lane), onMain.get(key) ?? []));
  if (!verified?.run || !verified.attempt || !verified.comment) return { outcome: { ...outcome, hides }, lanes };
  const { run, attempt, commit, comment } = verified;
  return { outcome: { ...outcome, hides, use: { run, attempt, commit, comment, headMoved: commit !== head } }, lanes };
}

/** Main's verified points, by run, at the concurrencies that the overlay does not verify itself. */
function hiddenPoints(lane: string, overlaid: PointPin[], onMain: PointPin[]): OverlayOutcome["hides"] {
  if (!overlaid.some(({ status }) => status === "in-progress")) return [];
  const stillVerified = overlaid.filter(({ status }) => status !== "in-progress").flatMap(({ concs }) => concs);
  const byRun = groupBy(
    onMain.filter(({ status }) => status === "verified"),
    ({ origin }) => origin.run,
  );
  return [...byRun.values()]
    .map((pins) => {
      const concs = new Set(pins.flatMap((pin) => pin.concs).filter((conc) => !stillVerified.includes(conc)));
      return { lane, concs: ascending(concs), run: pins[0].origin.run, pr: pins[0].origin.pr };
    })
    .filter(({ concs }) => concs.length > 0);
}
