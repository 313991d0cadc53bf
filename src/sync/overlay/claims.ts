import { factsAt } from "../../lanes/facts.ts";
import type { Upstream } from "../../lanes/pin.ts";
import { compareThreeWay } from "../../lanes/three-way.ts";
import { originAt, renderWholeLane } from "../../lanes/version.ts";
import { ascending, canonicalJson, unique, uniqueBy } from "../../model/collections.ts";
import type { OverlayOutcome } from "../../model/outcome.ts";
import type { Pipeline } from "../../model/pipeline/index.ts";
import { fits, type LaneFacts, type LaneFilter } from "../../model/pipeline/lane-filter.ts";
import { withProgress } from "../../model/progress.ts";
import { namedOverlay, upstreamPull } from "../../model/pull-number.ts";
import { attempt, type Failure, type Result } from "../../model/result.ts";
import type { Snapshot } from "../../model/snapshot.ts";
import type { ScopeChoices, SyncChoices } from "../../model/sync.ts";
import { describeLaneChanges } from "../../report/diff.ts";
import type { PullRequest } from "../../sources/github/pulls.ts";
import type { GitHub } from "../../sources/github.ts";
import { filterOf } from "../scope.ts";
import { discoverOverlays } from "./discover.ts";
import { type Merge, mergedLanes, mergeInPin } from "./merged.ts";
import { chooseOverlays, type OverlayRequest, type PullAtHead, readPulls } from "./pulls.ts";

/** What a pull request asks for, before other overlays and the dashboard are considered. */
export interface Claim {
  request: OverlayRequest;
  /** Absent if GitHub was not asked, or gave no answer. */
  details?: PullRequest;
  outcome: OverlayOutcome;
  /** Of each lane that it touches. */
  facts: LaneFacts[];
  /** Why it could not be read. */
  failure?: Failure;
  /** Present once the pin contains the pull request. */
  merge?: Merge;
}

export function emptyOutcome(pr: number, head: string, state: OverlayOutcome["state"]): OverlayOutcome {
  const lanes = { added: [], changed: [], retired: [], stale: [], alreadyOnMain: [] };
  return { pr, head, state, applied: false, ...lanes, pages: [], wouldUndo: [], hides: [], remarks: [] };
}

/** What each overlay of this sync asks for, and the pull requests that `--discover` must go on leaving alone. */
export async function readClaims(
  upstream: Upstream,
  github: GitHub | undefined,
  pipeline: Pipeline,
  choices: SyncChoices,
  last: Snapshot | undefined,
): Promise<{ claims: Claim[]; dropped: number[] }> {
  const { repository } = pipeline.upstream;
  const named = (choices.overlays ?? []).map((typed) => namedOverlay(typed, repository));
  const dropping = (choices.dropOverlays ?? []).map((typed) => upstreamPull(typed, repository));
  const remembered = last?.overlays ?? [];
  const found = choices.discover && github ? await discoverOverlays(github, pipeline) : undefined;
  const droppedBefore = (last?.dropped ?? []).filter((pr) => !named.some((each) => each.pr === pr));
  const discovered = found?.filter((pr) => dropping.includes(pr) || !droppedBefore.includes(pr));
  const requests = chooseOverlays({ named, dropped: dropping, discovered, remembered });

  const claims = await claimsOf(upstream, requests, github, pipeline, choices);
  const filters = [filterOf(pipeline, choices), { lane: choices.lanes }];
  const ended = remembered
    .filter(({ pr }) => dropping.includes(pr))
    .map(({ pr, head }) => ({
      request: { pr, named: false, discovered: false, missedByDiscovery: false },
      outcome: { ...emptyOutcome(pr, head, "dropped"), ended: true },
      facts: [],
    }));
  return {
    claims: [...claims.filter((claim) => isWorthOverlaying(claim, filters)), ...ended],
    dropped: ascending(unique([...droppedBefore, ...dropping])),
  };
}

/** Reads the pull requests, and compares each with the pin. */
export async function claimsOf(
  upstream: Upstream,
  requests: OverlayRequest[],
  github: GitHub | undefined,
  pipeline: Pipeline,
  choices: ScopeChoices & Pick<SyncChoices, "progress">,
): Promise<Claim[]> {
  // An option narrows one sync only, so an overlay keeps the lanes that it has in the pipeline's own scope.
  const compared = uniqueBy([pipeline.upstream.scope, filterOf(pipeline, choices)], canonicalJson);
  const pulls = await readPulls(requests, upstream.repository, github);
  const reading = pulls.map(({ request, pull }) => claimOf(upstream, request, pull, compared));
  const names = requests.map(({ pr }) => `PR ${pr}`);
  return Promise.all(withProgress(reading, "Reading pull requests", choices.progress, names));
}

async function claimOf(
  upstream: Upstream,
  request: OverlayRequest,
  pull: Result<PullAtHead>,
  compared: LaneFilter[],
): Promise<Claim> {
  const { pr, remembered } = request;
  const marks = { ...(request.discovered && { discovered: true }), ...(request.commit && { pinned: true }) };
  // The lanes of an overlay that cannot be read stay as the last sync left them.
  const unread = (outcome: OverlayOutcome, failure: Failure): Claim => ({
    request,
    failure,
    facts: [],
    outcome: { ...outcome, ...marks, unread: true, refusal: failure.reason },
  });
  if (!pull.ok) return unread(emptyOutcome(pr, request.commit ?? remembered?.head ?? "", "unknown"), pull);
  const { head, details, remarks } = pull.value;
  const start = {
    ...emptyOutcome(pr, head, details?.state ?? "unknown"),
    ...marks,
    ...(details && { title: details.title }),
  };
  if (details?.state === "closed") {
    const refusal = request.named ? { refusal: "it was closed without being merged" } : {};
    return { request, facts: [], outcome: { ...start, ended: true, ...refusal } };
  }
  // Discovery also misses a merged pull request, which must stay until main takes over.
  if (request.discovered && request.missedByDiscovery && details?.state === "open") {
    return { request, facts: [], outcome: { ...start, state: "dropped", ended: true } };
  }
  const read = await attempt(async () => {
    const merge = await mergeInPin(upstream, head, details);
    if (!merge) return { merge, ...(await openLanes(upstream, head, compared)) };
    const alreadyOnMain = await mergedLanes(upstream, head, merge, remembered?.lanes ?? [], compared);
    const master = await upstream.reader.masterAt(upstream.pin);
    const facts = alreadyOnMain.map((key) => factsAt(master, key));
    return { merge, facts, lanes: { applied: true, alreadyOnMain, remarks: [] } };
  });
  if (!read.ok) return unread({ ...start, remarks }, read);
  const { lanes, merge, facts } = read.value;
  const outcome = { ...start, ...lanes, remarks: [...remarks, ...(lanes.remarks ?? [])] };
  const pages = unique(facts.flatMap(({ page }) => page ?? [])).sort();
  return { request, details, merge, facts, outcome: { ...outcome, pages } };
}

/** Most pull requests with a sweep label are about other benchmarks. As overlays, each push would be a change. */
export function isWorthOverlaying({ request, outcome, facts }: Claim, filters: LaneFilter[]): boolean {
  if (!request.discovered || request.remembered || outcome.unread) return true;
  const own = facts.filter(({ lane = "" }) => !outcome.alreadyOnMain.includes(lane));
  return own.some((lane) => filters.every((filter) => fits(filter, lane)));
}

async function openLanes(
  upstream: Upstream,
  head: string,
  compared: LaneFilter[],
): Promise<{ lanes: Partial<OverlayOutcome>; facts: LaneFacts[] }> {
  const { base, retiredAfterChange, facts, ...lanes } = await compareThreeWay(upstream, head, compared);
  const remarks = retiredAfterChange.map((key) => `It retires ${key}, which main has changed since.`);
  if (lanes.stale.length === 0) return { facts, lanes: { ...lanes, remarks, applied: true } };
  const undone = lanes.stale.map(async (lane) => ({
    lane,
    changes: await upstream.reader.remember(["would undo", lane, base, head, upstream.pin], () =>
      wouldUndo(upstream, lane, base, head),
    ),
  }));
  const refusal = "it is stale: main has changed the same lanes since it branched, so it needs main merged in";
  return { facts, lanes: { ...lanes, remarks, refusal, wouldUndo: await Promise.all(undone) } };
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
