import pLimit from "p-limit";
import type { Upstream } from "../lanes/pin.ts";
import { withPin } from "../lanes/pin.ts";
import { compareThreeWay } from "../lanes/three-way.ts";
import { ascending, unique } from "../model/collections.ts";
import { pullUrl, runUrl } from "../model/links.ts";
import { repoUrlOf } from "../model/pipeline/upstream.ts";
import { attempt } from "../model/result.ts";
import type { RememberedOverlay } from "../model/snapshot.ts";
import type { Connections } from "../model/sync.ts";
import type { Progress, Workspace } from "../model/workspace.ts";
import type { GitHub, OpenPullRequest } from "../sources/github.ts";
import { createServices } from "../sources/services.ts";
import { isDiscoverable, mayTouchLanes } from "../sync/overlay/discover.ts";
import { askGitHub } from "../sync/overlay/pulls.ts";
import { findUseRun } from "../sync/overlay/use-run.ts";
import { latestSnapshot } from "../workspace/snapshots.ts";
import { openContext } from "./context.ts";

const PULLS_AT_ONCE = 8;

type Lanes = Record<"added" | "changed" | "retired" | "stale", string[]>;

export interface PullStatus {
  pr: number;
  url: string;
  title: string;
  /** `merged` and `closed` are overlays of the last sync that are no longer open. */
  state: "overlaid" | "ready" | "stale" | "merged" | "closed" | "unreadable";
  /** Why it is unreadable. */
  reason?: string;
  head: string;
  draft: boolean;
  /** The head that the last sync overlaid. */
  overlaidAt: string | null;
  /** `sync --discover` would take it. */
  discoverable: boolean;
  /** Against the tip of main, as the next sync would see them. */
  lanes: Lanes;
  use: { run: string; url: string; commit: string; succeeded: boolean } | { reason: string };
}

export interface UpstreamStatus {
  main: string;
  /** Null before the first sync. `behind` is null if upstream no longer has the commit. */
  pin: { commit: string; behind: number | null; lanesChangedSince: string[] } | null;
  pulls: PullStatus[];
}

interface StatusInput {
  /** Pinned at the tip of main. */
  upstream: Upstream;
  github: GitHub;
  repoUrl: string;
  overlays: RememberedOverlay[];
  open: OpenPullRequest[];
  discoverable: number[];
}

async function pinStatus(upstream: Upstream, commit: string): Promise<UpstreamStatus["pin"]> {
  if (!(await upstream.repository.hasCommit(commit))) return { commit, behind: null, lanesChangedSince: [] };
  const { lanes } = await lanesOf({ ...upstream, pin: commit }, upstream.pin);
  const behind = await upstream.repository.commitsBetween(commit, upstream.pin);
  return { commit, behind, lanesChangedSince: Object.values(lanes).flat().sort() };
}

function noLanes(): Lanes {
  return { added: [], changed: [], retired: [], stale: [] };
}

async function lanesOf(upstream: Upstream, head: string | undefined): Promise<{ lanes: Lanes; reason?: string }> {
  if (!head) return { lanes: noLanes(), reason: "the repository does not have its head" };
  const compared = await attempt(() => compareThreeWay(upstream, head));
  if (!compared.ok) return { lanes: noLanes(), reason: compared.reason };
  const { added, changed, retired, stale } = compared.value;
  return { lanes: { added, changed, retired, stale } };
}

async function useOf({ github, repoUrl }: StatusInput, pr: number): Promise<PullStatus["use"]> {
  const reply = await askGitHub(async () => findUseRun(github, await github.pullRequest(pr)));
  const found = reply.ok ? reply.value : reply;
  if (!found.ok) return { reason: found.reason };
  const { id, attempt, commit, succeeded } = found.value;
  return { run: id, url: runUrl(repoUrl, id, attempt), commit, succeeded };
}

function openState(lanes: Lanes, reason: string | undefined, isOverlaid: boolean): PullStatus["state"] {
  if (reason) return "unreadable";
  if (lanes.stale.length > 0) return "stale";
  return isOverlaid ? "overlaid" : "ready";
}

/** Undefined for a pull request that turns out to change no lane. */
async function pullStatus(survey: StatusInput, pr: number): Promise<PullStatus | undefined> {
  const overlay = survey.overlays.find((each) => each.pr === pr);
  const open = survey.open.find(({ number }) => number === pr);
  const pull = open ? { ...open, state: "open" as const } : await survey.github.pullRequest(pr);
  const head = await survey.upstream.repository.pullHead(pr);
  const { lanes, reason } = pull.state === "open" ? await lanesOf(survey.upstream, head) : { lanes: noLanes() };
  if (!overlay && !reason && Object.values(lanes).flat().length === 0) return undefined;
  return {
    pr,
    url: pullUrl(survey.repoUrl, pr),
    title: pull.title,
    state: pull.state === "open" ? openState(lanes, reason, overlay?.applied === true) : pull.state,
    reason,
    head: head ?? pull.head,
    draft: open?.draft ?? false,
    overlaidAt: overlay?.applied ? overlay.head : null,
    discoverable: survey.discoverable.includes(pr),
    lanes,
    use: await useOf(survey, pr),
  };
}

/** What the next sync could take in. It writes nothing to the workspace. */
export async function readStatus(
  workspace: Workspace,
  options: Connections,
  progress?: Progress,
): Promise<UpstreamStatus> {
  const context = await openContext(workspace, options);
  const { pipeline } = context;
  const { github } = createServices(pipeline, context);
  const snapshot = latestSnapshot(workspace);
  const overlays = snapshot?.overlays ?? [];
  progress?.("Listing pull requests");
  const open = await github.openPullRequests();
  const discoverable = open.filter((pull) => isDiscoverable(pull, pipeline)).map(({ number }) => number);
  const touching = open.filter((pull) => mayTouchLanes(pull, pipeline)).map(({ number }) => number);
  const prs = ascending(unique([...touching, ...overlays.map(({ pr }) => pr)]));

  return withPin({ repo: context.repo, progress }, pipeline, async (upstream) => {
    const survey = { upstream, github, repoUrl: repoUrlOf(pipeline.upstream), overlays, open, discoverable };
    await Promise.all([upstream.repository.pullHeads(prs), snapshot && upstream.repository.hasCommit(snapshot.pin)]);
    const pulls = await pLimit(PULLS_AT_ONCE).map(prs, (pr, index) => {
      progress?.("Comparing pull requests", index + 1, prs.length);
      return pullStatus(survey, pr);
    });
    const pin = snapshot ? await pinStatus(upstream, snapshot.pin) : null;
    return { main: upstream.pin, pin, pulls: pulls.filter((pull) => pull !== undefined) };
  });
}
