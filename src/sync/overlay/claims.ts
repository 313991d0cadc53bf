import { orLaneError } from "../../lanes/reader.ts";
import { compareThreeWay } from "../../lanes/three-way.ts";
import type { Upstream } from "../../lanes/upstream.ts";
import { unique } from "../../model/collections.ts";
import { LaneError } from "../../model/errors.ts";
import type { OverlayOutcome } from "../../model/outcome.ts";
import { type Merge, mergedLanes, mergeInPin } from "./merged.ts";
import type { Pull } from "./pulls.ts";
import { wouldUndo } from "./would-undo.ts";

/** What a pull request asks for, before other overlays and the dashboard are considered. */
export interface Claim {
  pull: Pull;
  outcome: OverlayOutcome;
  /** Present once the pin contains the pull request. */
  merge?: Merge;
}

export function emptyOutcome(pr: number, head: string, state: OverlayOutcome["state"]): OverlayOutcome {
  const lanes = { added: [], changed: [], retired: [], stale: [], alreadyOnMain: [] };
  return { pr, head, state, applied: false, ...lanes, pages: [], wouldUndo: [], hides: [], remarks: [] };
}

export async function claimOf(upstream: Upstream, pull: Pull): Promise<Claim> {
  if ("failure" in pull) return { pull, outcome: unreadOutcome(pull, pull.failure) };
  const { pr, head, details } = pull;
  const start = { ...emptyOutcome(pr, head, details?.state ?? "unknown"), ...(details && { title: details.title }) };
  if (details?.state === "closed") {
    const refusal = pull.named ? { refusal: "it was closed without being merged" } : {};
    return { pull, outcome: { ...start, ended: true, ...refusal } };
  }
  // Discovery also misses a merged pull request, which must stay until main takes over.
  if (pull.discovered && pull.missedByDiscovery && details?.state === "open") {
    return { pull, outcome: { ...start, state: "dropped", ended: true } };
  }
  if (details && details.head !== head) start.remarks.push("Git and GitHub give different heads; git's is used.");
  const read = await orLaneError(async () => {
    const merge = await mergeInPin(upstream, head, details);
    if (!merge) return { lanes: await openLanes(upstream, head) };
    const alreadyOnMain = await mergedLanes(upstream, head, merge, pull.remembered?.lanes ?? []);
    return { merge, lanes: { applied: true, alreadyOnMain, remarks: [] } };
  });
  if (read instanceof LaneError) return { pull, outcome: unreadOutcome(pull, read.message, start) };
  const outcome = { ...start, ...read.lanes, remarks: [...start.remarks, ...(read.lanes.remarks ?? [])] };
  return { pull, outcome: { ...outcome, pages: await pagesOf(upstream, outcome) }, merge: read.merge };
}

/** Most pull requests with a sweep label are about other benchmarks. As overlays, each push would be a change. */
export function isWorthOverlaying({ pull, outcome }: Claim): boolean {
  const { added, changed, retired, stale, unread } = outcome;
  const isNewlyDiscovered = pull.discovered && !pull.remembered;
  return !isNewlyDiscovered || unread === true || [added, changed, retired, stale].flat().length > 0;
}

/** The lanes of an overlay that cannot be read stay as the last sync left them. */
function unreadOutcome({ pr, remembered }: Pull, reason: string, start?: OverlayOutcome): OverlayOutcome {
  return { ...(start ?? emptyOutcome(pr, remembered?.head ?? "", "unknown")), unread: true, refusal: reason };
}

async function openLanes(upstream: Upstream, head: string): Promise<Partial<OverlayOutcome>> {
  const { base, retiredAfterChange, ...lanes } = await compareThreeWay(upstream, head);
  const remarks = retiredAfterChange.map((key) => `It retires ${key}, which main has changed since.`);
  if (lanes.stale.length === 0) return { ...lanes, remarks, applied: true };
  const undone = lanes.stale.map(async (lane) => ({ lane, changes: await wouldUndo(upstream, lane, base, head) }));
  const refusal = "it is stale: main has changed the same lanes since it branched, so it needs main merged in";
  return { ...lanes, remarks, refusal, wouldUndo: await Promise.all(undone) };
}

async function pagesOf({ reader, pin }: Upstream, outcome: OverlayOutcome): Promise<string[]> {
  const [atHead, atPin] = await Promise.all([reader.masterAt(outcome.head), reader.masterAt(pin)]);
  const keys = [outcome.added, outcome.changed, outcome.retired, outcome.stale, outcome.alreadyOnMain].flat();
  const lanes = await Promise.all(
    keys.map((key) => orLaneError(() => (atHead.keys.includes(key) ? atHead : atPin).lane(key))),
  );
  return unique(lanes.flatMap((lane) => (lane instanceof LaneError ? [] : [lane.modelPrefix]))).sort();
}
