import { unique } from "../../model/collections.ts";
import { LaneError } from "../../model/errors.ts";
import type { OverlayOutcome } from "../../model/outcome.ts";
import { orLaneError } from "../lane-reader.ts";
import type { Upstream } from "../pin.ts";
import type { Pull } from "./pulls.ts";
import { isSameLane } from "./same-lane.ts";
import { compareThreeWay } from "./three-way.ts";
import { wouldUndo } from "./would-undo.ts";

/** What a pull request asks for, before other overlays and the dashboard are considered. */
export interface Claim {
  pull: Pull;
  outcome: OverlayOutcome;
  /** The pin contains its merge. */
  isInPin: boolean;
}

export function emptyOutcome(pr: number, head: string, state: OverlayOutcome["state"]): OverlayOutcome {
  const lanes = { added: [], changed: [], retired: [], stale: [], alreadyOnMain: [] };
  return { pr, head, state, applied: false, ...lanes, pages: [], wouldUndo: [], hides: [], remarks: [] };
}

export async function claimOf(upstream: Upstream, pull: Pull): Promise<Claim> {
  if ("failure" in pull) return { pull, outcome: unreadOutcome(pull, pull.failure), isInPin: false };
  const { pr, head, details } = pull;
  const start = { ...emptyOutcome(pr, head, details?.state ?? "unknown"), ...(details && { title: details.title }) };
  if (details?.state === "closed") {
    const refusal = pull.named ? { refusal: "it was closed without being merged" } : {};
    return { pull, outcome: { ...start, ended: true, ...refusal }, isInPin: false };
  }
  // Discovery also misses a merged pull request, which must stay until main takes over.
  if (pull.discovered && pull.missedByDiscovery && details?.state === "open") {
    return { pull, outcome: { ...start, state: "dropped", ended: true }, isInPin: false };
  }
  if (details && details.head !== head) start.remarks.push("Git and GitHub give different heads; git's is used.");
  const isInPin = await containsMerge(upstream, details?.state === "merged" ? details.mergeCommit : undefined);
  const lanes = await orLaneError(() => (isInPin ? mergedLanes(upstream, pull, head) : openLanes(upstream, head)));
  if (lanes instanceof LaneError) return { pull, outcome: unreadOutcome(pull, lanes.message, start), isInPin: false };
  const outcome = { ...start, ...lanes, remarks: [...start.remarks, ...(lanes.remarks ?? [])] };
  return { pull, outcome: { ...outcome, pages: await pagesOf(upstream, outcome) }, isInPin };
}

/** The lanes of an overlay that cannot be read stay as the last sync left them. */
function unreadOutcome({ pr, remembered }: Pull, reason: string, start?: OverlayOutcome): OverlayOutcome {
  return { ...(start ?? emptyOutcome(pr, remembered?.head ?? "", "unknown")), unread: true, refusal: reason };
}

async function containsMerge({ repository, pin }: Upstream, merge: string | undefined): Promise<boolean> {
  return merge !== undefined && (await repository.hasCommit(merge)) && repository.isAncestor(merge, pin);
}

async function openLanes(upstream: Upstream, head: string): Promise<Partial<OverlayOutcome>> {
  const { base, retiredAfterChange, ...lanes } = await compareThreeWay(upstream, head);
  const remarks = retiredAfterChange.map((key) => `It retires ${key}, which main has changed since.`);
  if (lanes.stale.length === 0) return { ...lanes, remarks, applied: true };
  const undone = lanes.stale.map(async (lane) => ({ lane, changes: await wouldUndo(upstream, lane, base, head) }));
  const refusal = "it is stale: main has changed the same lanes since it branched, so it needs main merged in";
  return { ...lanes, remarks, refusal, wouldUndo: await Promise.all(undone) };
}

/** After the merge, it still stands in for those of its lanes that main has not changed again. */
async function mergedLanes(upstream: Upstream, { remembered }: Pull, head: string): Promise<Partial<OverlayOutcome>> {
  const { alreadyOnMain } = await compareThreeWay(upstream, head);
  const { keys } = await upstream.reader.masterAt(upstream.pin);
  const own = unique([...alreadyOnMain, ...(remembered?.lanes ?? [])]).filter((key) => keys.includes(key));
  const isCurrent = await Promise.all(own.map((key) => isSameLane(upstream, key, head, upstream.pin)));
  return { applied: true, alreadyOnMain: own.filter((_, index) => isCurrent[index]).sort() };
}

async function pagesOf({ reader, pin }: Upstream, outcome: OverlayOutcome): Promise<string[]> {
  const [atHead, atPin] = await Promise.all([reader.masterAt(outcome.head), reader.masterAt(pin)]);
  const keys = [outcome.added, outcome.changed, outcome.retired, outcome.stale, outcome.alreadyOnMain].flat();
  const lanes = await Promise.all(
    keys.map((key) => orLaneError(() => (atHead.keys.includes(key) ? atHead : atPin).lane(key))),
  );
  return unique(lanes.flatMap((lane) => (lane instanceof LaneError ? [] : [lane.modelPrefix]))).sort();
}
