import type { Upstream } from "../../lanes/pin.ts";
import { compareThreeWay } from "../../lanes/three-way.ts";
import { originAt, renderWholeLane } from "../../lanes/version.ts";
import { unique } from "../../model/collections.ts";
import type { OverlayOutcome } from "../../model/outcome.ts";
import type { Pipeline } from "../../model/pipeline/index.ts";
import { withProgress } from "../../model/progress.ts";
import type { Failure, Result } from "../../model/result.ts";
import { attempt, valueIfOk } from "../../model/result.ts";
import type { RememberedOverlay } from "../../model/snapshot.ts";
import type { SyncChoices } from "../../model/sync.ts";
import { describeLaneChanges } from "../../report/diff.ts";
import type { PullRequest } from "../../sources/github/pulls.ts";
import type { GitHub } from "../../sources/github.ts";
import { discoverOverlays } from "./discover.ts";
import { type Merge, mergedLanes, mergeInPin } from "./merged.ts";
import type { OverlayRequest, PullAtHead } from "./pulls.ts";
import { chooseOverlays, readPulls } from "./pulls.ts";

/** What a pull request asks for, before other overlays and the dashboard are considered. */
export interface Claim {
  request: OverlayRequest;
  /** Absent if GitHub was not asked, or gave no answer. */
  details?: PullRequest;
  outcome: OverlayOutcome;
  /** Present once the pin contains the pull request. */
  merge?: Merge;
}

export function emptyOutcome(pr: number, head: string, state: OverlayOutcome["state"]): OverlayOutcome {
  const lanes = { added: [], changed: [], retired: [], stale: [], alreadyOnMain: [] };
  return { pr, head, state, applied: false, ...lanes, pages: [], wouldUndo: [], hides: [], remarks: [] };
}

/** What each overlay of this sync asks for, in order of precedence. Those that it drops come last, as ended. */
export async function readClaims(
  upstream: Upstream,
  github: GitHub | undefined,
  pipeline: Pipeline,
  { overlays: named = [], dropOverlays: dropped = [], discover, progress }: SyncChoices,
  remembered: RememberedOverlay[],
): Promise<Claim[]> {
  const discovered = discover && github ? await discoverOverlays(github, pipeline) : undefined;
  const requests = chooseOverlays({ named, dropped, discovered, remembered });
  const pulls = await readPulls(requests, upstream.repository, github);
  const claims = pulls.map(({ request, pull }) => claimOf(upstream, request, pull));
  return [
    ...(await Promise.all(withProgress(claims, "Reading overlays", progress))).filter(isWorthOverlaying),
    ...remembered
      .filter(({ pr }) => dropped.includes(pr))
      .map(({ pr, head }) => ({
        request: { pr, named: false, discovered: false, missedByDiscovery: false },
        outcome: { ...emptyOutcome(pr, head, "dropped"), ended: true },
      })),
  ];
}

async function claimOf(upstream: Upstream, request: OverlayRequest, pull: Result<PullAtHead>): Promise<Claim> {
  const { pr, remembered } = request;
  // The lanes of an overlay that cannot be read stay as the last sync left them.
  const unread = (outcome: OverlayOutcome, { reason }: Failure): Claim => ({
    request,
    outcome: { ...outcome, unread: true, refusal: reason },
  });
  if (!pull.ok) return unread(emptyOutcome(pr, remembered?.head ?? "", "unknown"), pull);
  const { head, details } = pull.value;
  const start = { ...emptyOutcome(pr, head, details?.state ?? "unknown"), ...(details && { title: details.title }) };
  if (details?.state === "closed") {
    const refusal = request.named ? { refusal: "it was closed without being merged" } : {};
    return { request, outcome: { ...start, ended: true, ...refusal } };
  }
  // Discovery also misses a merged pull request, which must stay until main takes over.
  if (request.discovered && request.missedByDiscovery && details?.state === "open") {
    return { request, outcome: { ...start, state: "dropped", ended: true } };
  }
  if (details && details.head !== head) start.remarks.push("Git and GitHub give different heads; git's is used.");
  const read = await attempt(async () => {
    const merge = await mergeInPin(upstream, head, details);
    if (!merge) return { lanes: await openLanes(upstream, head) };
    const alreadyOnMain = await mergedLanes(upstream, head, merge, remembered?.lanes ?? []);
    return { merge, lanes: { applied: true, alreadyOnMain, remarks: [] } };
  });
  if (!read.ok) return unread(start, read);
  const { lanes, merge } = read.value;
  const outcome = { ...start, ...lanes, remarks: [...start.remarks, ...(lanes.remarks ?? [])] };
  return { request, details, merge, outcome: { ...outcome, pages: await pagesOf(upstream, outcome) } };
}

/** Most pull requests with a sweep label are about other benchmarks. As overlays, each push would be a change. */
function isWorthOverlaying({ request, outcome }: Claim): boolean {
  const { added, changed, retired, stale, unread } = outcome;
  const isNewlyDiscovered = request.discovered && !request.remembered;
  return !isNewlyDiscovered || unread === true || [added, changed, retired, stale].flat().length > 0;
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
    keys.map((key) => attempt(() => (atHead.keys.includes(key) ? atHead : atPin).lane(key))),
  );
  return unique(lanes.flatMap((lane) => valueIfOk(lane)?.modelPrefix ?? [])).sort();
}

/** The work on main that a stale pull request would throw away, as changes from the merge base to the pin. */
async function wouldUndo(upstream: Upstream, key: string, base: string, head: string): Promise<string[]> {
  const has = async (commit: string): Promise<boolean> => (await upstream.reader.masterAt(commit)).keys.includes(key);
  if (!(await has(upstream.pin))) return ["main has retired this lane"];
  const isNew = !(await has(base));
  const [before, after] = await Promise.all(
    [isNew ? head : base, upstream.pin].map((commit) =>
      renderWholeLane(upstream, key, "unattributed", originAt(commit)),
    ),
  );
  const changes = before?.ok && after?.ok ? describeLaneChanges(before.value.lane.points, after.value.lane.points) : [];
  if (isNew) return ["main has added its own version of this lane", ...changes];
  return changes.length > 0 ? changes : ["main has changed this lane's files"];
}
