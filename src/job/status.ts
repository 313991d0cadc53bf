import { factsAt } from "../lanes/facts.ts";
import { type Upstream, withPin } from "../lanes/pin.ts";
import { changedOnMainSince } from "../lanes/three-way.ts";
import { pullUrl, runUrl } from "../model/links.ts";
import { fits, type LaneFacts, type LaneFilter } from "../model/pipeline/lane-filter.ts";
import { repoUrlOf } from "../model/pipeline/upstream.ts";
import type { Progress } from "../model/progress.ts";
import { attempt, valueIfOk } from "../model/result.ts";
import type { Connections, ScopeChoices } from "../model/sync.ts";
import type { Workspace } from "../model/workspace.ts";
import type { PullRequest } from "../sources/github/pulls.ts";
import type { GitHub } from "../sources/github.ts";
import { createServices } from "../sources/services.ts";
import { claimsOf, isWorthOverlaying } from "../sync/overlay/claims.ts";
import { resolveConflicts } from "../sync/overlay/conflicts.ts";
import { isDiscoverable } from "../sync/overlay/discover.ts";
import { askGitHub, chooseOverlays, detailsOf, type OverlayRequest } from "../sync/overlay/pulls.ts";
import { findUseRun } from "../sync/overlay/use-run.ts";
import { type RenderedOverlay, renderOverlay } from "../sync/overlay.ts";
import { previousOf } from "../sync/previous.ts";
import { filterOf, refuseEmptyScope } from "../sync/scope.ts";
import { latestSnapshot } from "../workspace/snapshots.ts";
import { openContext } from "./context.ts";

type TouchedLanes = Record<"added" | "changed" | "retired" | "stale", string[]>;

export interface PullStatus {
  pr: number;
  url: string;
  title: string;
  /**
   * `merged` and `closed` are overlays of the last sync that are no longer open. `conflict`: another overlay would
   * keep one of its lanes. `unreadable`: it, or one of its lanes, cannot be mirrored.
   */
  state: "overlaid" | "ready" | "stale" | "conflict" | "merged" | "closed" | "unreadable";
  /** Why it is unreadable, or in conflict. */
  reason?: string;
  head: string;
  draft: boolean;
  /** The head that the last sync overlaid. */
  overlaidAt: string | null;
  /** `sync --discover` would take it. */
  discoverable: boolean;
  /** Against the tip of main, as the next sync would see them. */
  lanes: TouchedLanes;
  use: { run: string; url: string; commit: string; succeeded: boolean } | { reason: string };
}

type PullState = Pick<PullStatus, "state" | "reason">;

export interface UpstreamStatus {
  main: string;
  /** Null before the first sync. `behind` is null if upstream no longer has the commit. */
  pin: { commit: string; behind: number | null; lanesChangedSince: string[] } | null;
  pulls: PullStatus[];
}

/** What the next sync could take in. It writes nothing to the workspace. */
export async function readStatus(
  workspace: Workspace,
  options: Connections & ScopeChoices,
  progress?: Progress,
): Promise<UpstreamStatus> {
  const context = await openContext(workspace, options);
  const { pipeline } = context;
  const { github } = createServices(pipeline, context);
  const snapshot = latestSnapshot(workspace);
  const remembered = snapshot?.overlays ?? [];
  const filters = [filterOf(pipeline, options), { lane: options.lanes }];
  const inScope = (facts: LaneFacts): boolean => filters.every((filter) => fits(filter, facts));
  const repoUrl = repoUrlOf(pipeline.upstream);
  progress?.("Listing pull requests");
  const open = (await github.openPullRequests()).filter(({ baseBranch }) => baseBranch === pipeline.upstream.branch);

  return withPin({ repo: context.repo, progress }, pipeline, async (upstream) => {
    const requests = chooseOverlays({
      named: [],
      dropped: [],
      discovered: open.map(({ number }) => number),
      remembered,
    });
    // Git alone says which of them matter, so GitHub is asked about those only.
    const all = await claimsOf(upstream, requests, undefined, pipeline, { ...options, progress });
    const master = await upstream.reader.masterAt(upstream.pin);
    const known = [...all.flatMap(({ facts }) => facts), ...master.keys.map((key) => factsAt(master, key))];
    refuseEmptyScope(known, filterOf(pipeline, options), options.lanes, upstream.pin);
    const claims = all.filter(
      (claim) => isWorthOverlaying(claim, filters) && (claim.facts.length === 0 || claim.facts.some(inScope)),
    );
    const input = { upstream, onMain: new Map(), mainVersionOf: async () => undefined, previous: previousOf() };
    const read = await Promise.all(
      claims.map(async (claim) => {
        const [reply, overlay] = await Promise.all([
          readPull(github, claim.request, repoUrl),
          renderOverlay(claim, input),
        ]);
        return { ...reply, overlay: { ...overlay, hasRun: "run" in reply.use } };
      }),
    );
    const isCurrent = ({ outcome: { pr } }: RenderedOverlay): boolean =>
      remembered.some((each) => each.pr === pr) && open.some(({ number }) => number === pr);
    const current = read.map(({ overlay }) => overlay).filter(isCurrent);

    const pulls = read.map(({ overlay, pull, use, finalState }): PullStatus => {
      const { pr, head, pinned, added, changed, retired, stale } = overlay.outcome;
      const listed = open.find(({ number }) => number === pr);
      const last = remembered.find((each) => each.pr === pr);
      const hasEnded = pull !== undefined && pull.state !== "open";
      return {
        pr,
        url: pullUrl(repoUrl, pr),
        title: pull?.title ?? listed?.title ?? "",
        ...(finalState ?? stateOf(overlay, current, last?.applied === true)),
        head: pinned || !head ? (listed?.head ?? head) : head,
        draft: listed?.draft ?? false,
        overlaidAt: last?.applied ? last.head : null,
        discoverable: listed !== undefined && isDiscoverable(listed, pipeline) && !snapshot?.dropped?.includes(pr),
        lanes: hasEnded ? { added: [], changed: [], retired: [], stale: [] } : { added, changed, retired, stale },
        use,
      };
    });
    const pin = snapshot ? await pinStatus(upstream, snapshot.pin, filters) : null;
    return { main: upstream.pin, pin, pulls: pulls.sort((a, b) => a.pr - b.pr) };
  });
}

/** What the next sync would do with it: with `--overlay` if it is not an overlay yet. */
function stateOf(overlay: RenderedOverlay, current: RenderedOverlay[], isApplied: boolean): PullState {
  const { outcome, lanes } = overlay;
  if (outcome.unread) return { state: "unreadable", reason: outcome.refusal };
  if (outcome.stale.length > 0) return { state: "stale" };
  for (const [key, version] of lanes) {
    if (!version.ok) return { state: "unreadable", reason: `${key} cannot be mirrored: ${version.reason}` };
  }
  const contenders = current.includes(overlay)
    ? current
    : [...current, { ...overlay, outcome: { ...outcome, discovered: false } }];
  const refusal = resolveConflicts(contenders).find((each) => each.outcome.pr === outcome.pr)?.outcome.refusal;
  if (refusal) return { state: "conflict", reason: refusal };
  return { state: isApplied ? "overlaid" : "ready" };
}

/** What GitHub says of a pull request. */
interface PullReply {
  pull?: PullRequest;
  use: PullStatus["use"];
  /** Set where it is merged, closed or deleted, whatever git says. */
  finalState?: PullState;
}

async function readPull(github: GitHub, request: OverlayRequest, repoUrl: string): Promise<PullReply> {
  const details = await detailsOf(request, github);
  if (!details.ok) {
    const { kind, reason } = details;
    return { use: { reason }, finalState: kind === "unavailable" ? undefined : { state: "unreadable", reason } };
  }
  const pull = details.value;
  const finalState = pull.state === "open" ? undefined : { state: pull.state };
  const reply = await askGitHub(() => findUseRun(github, pull));
  const found = reply.ok ? reply.value : reply;
  if (!found.ok) return { pull, finalState, use: { reason: found.reason } };
  const { id, attempt, commit, succeeded } = found.value;
  return { pull, finalState, use: { run: id, url: runUrl(repoUrl, id, attempt), commit, succeeded } };
}

async function pinStatus(upstream: Upstream, commit: string, filters: LaneFilter[]): Promise<UpstreamStatus["pin"]> {
  if (!(await upstream.repository.hasCommit(commit))) return { commit, behind: null, lanesChangedSince: [] };
  const changed = await attempt(() => changedOnMainSince(upstream, commit, filters));
  const behind = await upstream.repository.commitsBetween(commit, upstream.pin);
  return { commit, behind, lanesChangedSince: valueIfOk(changed) ?? [] };
}
