import type { Upstream } from "../lanes/pin.ts";
import { requireWithinBudget } from "../lanes/pull-budget.ts";
import { type LaneVersion, renderVersion } from "../lanes/version.ts";
import { ascending, groupBy } from "../model/collections.ts";
import type { OverlayOutcome } from "../model/outcome.ts";
import { attempt, type Result, valueIfOk } from "../model/result.ts";
import type { PointPin } from "../model/snapshot.ts";
import type { GitHub } from "../sources/github.ts";
import type { Claim } from "./overlay/claims.ts";
import { type Evidence, evidenceFor } from "./overlay/evidence.ts";
import { awaitingDashboard } from "./overlay/merged.ts";
import { pinOverlaidLane } from "./overlay/points.ts";
import { unverified } from "./overlay/use-jobs.ts";
import type { Previous } from "./previous.ts";

/** An overlay with its version of each lane that it takes. A lane whose version failed is held. */
export interface RenderedOverlay {
  outcome: OverlayOutcome;
  /** It names a `/use` run. While GitHub does not answer, it is taken to, so that an outage takes no lane from it. */
  hasRun: boolean;
  /** The pin contains it. */
  isMerged: boolean;
  lanes: Map<string, Result<LaneVersion>>;
  retires: string[];
}

export interface OverlayInput {
  upstream: Upstream;
  github?: GitHub;
  /** Main's lanes, as the dashboard attributes them. */
  onMain: Map<string, Result<PointPin[]>>;
  /** Main's version of a lane, or the last sync's where today's cannot be read. */
  mainVersionOf(key: string): Promise<LaneVersion | undefined>;
  previous: Previous;
}

/** Renders what a pull request claims, as if it were the only overlay. */
export async function renderOverlay(claim: Claim, input: OverlayInput): Promise<RenderedOverlay> {
  const { outcome, takes, retires } = await lanesClaimed(claim, input);
  const github = takes.length > 0 ? input.github : undefined;
  const use =
    claim.failure ??
    (await withinBudget(await evidenceFor(claim.details, github, input.previous.records), takes, input.upstream));
  const versions = takes.map(async (key) => [key, await renderLane(claim, key, use, input)] as const);
  const lanes = new Map(await Promise.all(versions));
  const marks = { hasRun: use.ok || use.kind === "unavailable", isMerged: claim.merge !== undefined };
  return { outcome: withEvidence(outcome, lanes, input), ...marks, lanes, retires };
}

/** The commit of a `/use` run is as untrusted as the head, and may be far larger. */
async function withinBudget(use: Result<Evidence>, keys: string[], upstream: Upstream): Promise<Result<Evidence>> {
  if (!use.ok || !(await upstream.repository.hasCommit(use.value.origin.commit))) return use;
  const { commit, run } = use.value.origin;
  const checked = await attempt(() => requireWithinBudget(upstream, upstream.pin, commit, keys));
  return checked.ok ? use : unverified(`/use run ${run} does not count: ${checked.reason}`);
}

/** The lanes that an overlay takes and retires. A merged one keeps only those that the dashboard does not show yet. */
async function lanesClaimed(
  { outcome, request: { remembered }, merge }: Claim,
  input: OverlayInput,
): Promise<{ outcome: OverlayOutcome; takes: string[]; retires: string[] }> {
  if (outcome.unread) return { outcome, takes: remembered?.lanes ?? [], retires: remembered?.retired ?? [] };
  if (!outcome.applied) return { outcome, takes: [], retires: [] };
  if (!merge) return { outcome, takes: [...outcome.added, ...outcome.changed], retires: outcome.retired };

  const takes = await awaitingDashboard(outcome.pr, outcome.alreadyOnMain, input);
  if (takes.length === 0) return { outcome: { ...outcome, applied: false, ended: true }, takes, retires: [] };
  const remark = "It is merged, and stays until the dashboard shows its run. If none will come, drop the overlay.";
  return { outcome: { ...outcome, remarks: [...outcome.remarks, remark] }, takes, retires: [] };
}

async function renderLane(
  { outcome: { pr, head, pinned }, merge }: Claim,
  key: string,
  use: Result<Evidence>,
  { upstream, mainVersionOf }: OverlayInput,
): Promise<Result<LaneVersion>> {
  if (!use.ok && use.kind !== "unmeasured") return use;
  const main = await mainVersionOf(key);
  const pins = await attempt(() => pinOverlaidLane(upstream, { key, pr, head, pinned, merge, use, main }));
  return pins.ok ? renderVersion(upstream, key, pins.value) : pins;
}

/** Adds the `/use` run that verifies some of its points, and main's points that it hides. */
function withEvidence(
  outcome: OverlayOutcome,
  lanes: RenderedOverlay["lanes"],
  { onMain }: OverlayInput,
): OverlayOutcome {
  const pinsOf = (key: string): PointPin[] => valueIfOk(lanes.get(key))?.pins ?? [];
  const keys = [...lanes.keys()];
  const hides = keys.flatMap((key) => hiddenPoints(key, pinsOf(key), valueIfOk(onMain.get(key)) ?? []));
  const verified = keys.flatMap(pinsOf).find(({ status }) => status === "verified-pr")?.origin;
  if (!verified?.run || !verified.attempt || !verified.comment) return { ...outcome, hides };
  const { run, attempt, commit, comment } = verified;
  return { ...outcome, hides, use: { run, attempt, commit, comment, headMoved: commit !== outcome.head } };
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
