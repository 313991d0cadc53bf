import { noSuchPull } from "../../lanes/pin.ts";
import { unique } from "../../model/collections.ts";
import { UnreachableError, UsageError } from "../../model/errors.ts";
import type { NamedOverlay } from "../../model/pull-number.ts";
import { attempt, failure, type Result, success, valueIfOk } from "../../model/result.ts";
import type { RememberedOverlay } from "../../model/snapshot.ts";
import { NoSuchPullError } from "../../sources/github/pulls.ts";
import type { GitHub, PullRequest } from "../../sources/github.ts";
import type { Repository } from "../../sources/repository.ts";

export interface OverlayRequest {
  pr: number;
  /** It was typed on this command line. */
  named: boolean;
  /** Only `--discover` ever asked for it. */
  discovered: boolean;
  /** This sync's `--discover` did not find it. */
  missedByDiscovery: boolean;
  /** The commit that it is pinned to, perhaps abbreviated. */
  commit?: string;
  remembered?: RememberedOverlay;
}

/** A pull request at one frozen head. */
export interface PullAtHead {
  head: string;
  details?: PullRequest;
  remarks: string[];
}

interface OverlayChoice {
  named: NamedOverlay[];
  dropped: number[];
  /** Undefined without `--discover`. */
  discovered?: number[];
  remembered: RememberedOverlay[];
}

/** The overlays of this sync in order of precedence. */
export function chooseOverlays({ dropped, discovered, remembered, ...choice }: OverlayChoice): OverlayRequest[] {
  const named = choice.named.map(({ pr }) => pr);
  const memory = new Map(remembered.map((each) => [each.pr, each]));
  for (const pr of dropped) {
    if (named.includes(pr)) throw new UsageError(`Pull request ${pr} is both overlaid and dropped. Give one option.`);
    if (memory.has(pr) || discovered?.includes(pr)) continue;
    const current = [...memory.keys()].join(", ") || "none";
    throw new UsageError(`--drop-overlay ${pr}: that is not an overlay of the last sync. Its overlays: ${current}.`);
  }
  const all = unique([...memory.keys(), ...named, ...(discovered ?? [])]).filter((pr) => !dropped.includes(pr));
  // Older overlays keep their precedence, except that the command line orders those that it names.
  const inTypedOrder = unique(named);
  return all
    .map((pr) => (named.includes(pr) ? (inTypedOrder.shift() ?? pr) : pr))
    .map((pr) => ({
      pr,
      named: named.includes(pr),
      discovered: !named.includes(pr) && (!memory.has(pr) || memory.get(pr)?.discovered === true),
      missedByDiscovery: discovered !== undefined && !discovered.includes(pr),
      commit: named.includes(pr) ? choice.named.findLast((each) => each.pr === pr)?.commit : pinOf(memory.get(pr)),
      remembered: memory.get(pr),
    }));
}

function pinOf(overlay: RememberedOverlay | undefined): string | undefined {
  return overlay?.pinned ? overlay.head : undefined;
}

/** GitHub is asked before git, so that a head which moves in between is read at its newer commit. */
export async function readPulls(
  requests: OverlayRequest[],
  repository: Repository,
  github?: GitHub,
): Promise<{ request: OverlayRequest; pull: Result<PullAtHead> }[]> {
  if (requests.length === 0) return [];
  const replies = await Promise.all(requests.map((request) => github && detailsOf(request, github)));
  const outages = replies.flatMap((reply) => (reply?.ok === false && reply.kind === "unavailable" ? reply : []));
  if (outages[0] && outages.length === requests.length) throw new UnreachableError(outages[0].reason);
  const heads = await repository.pullHeads(requests.map(({ pr }) => pr));
  const pulls = requests.map(async (request, index) => {
    const [details, head] = [replies[index], heads.get(request.pr)];
    const commit = head && (await commitOf(request, head, repository));
    // The pin must outlast the outage, or the next sync would follow the head.
    if (details?.ok === false)
      return { request: request.commit && commit ? { ...request, commit } : request, pull: details };
    if (commit) {
      const remarks = await remarksOn(request, { commit, head, details: details?.value }, repository);
      return { request, pull: success({ head: commit, details: details?.value, remarks }) };
    }
    if (head) return { request, pull: failure(`upstream no longer serves ${request.commit}, which it is pinned to`) };
    if (request.named) throw noSuchPull(request.pr);
    return { request, pull: failure(`upstream has no refs/pull/${request.pr}/head`) };
  });
  return Promise.all(pulls);
}

async function remarksOn(
  { pr }: OverlayRequest,
  { commit, head, details }: { commit: string; head: string; details?: PullRequest },
  repository: Repository,
): Promise<string[]> {
  if (commit === head)
    return details && details.head !== head ? ["Git and GitHub give different heads; git's is used."] : [];
  const state = (await repository.isAncestor(commit, head))
    ? "It is pinned, and its head has moved on."
    : "It is pinned to a commit that is not in its history: the commit is another's, or its branch was rewritten.";
  return [`${state} To follow the head again, run sync --overlay ${pr}.`];
}

async function commitOf(
  { pr, commit, named }: OverlayRequest,
  head: string,
  repository: Repository,
): Promise<string | undefined> {
  if (!commit || head.startsWith(commit)) return head;
  const found = await attempt(() => repository.resolve(commit), UsageError);
  if (!found.ok && named) throw new UsageError(`--overlay ${pr}@${commit}: ${found.reason}`);
  return valueIfOk(found);
}

/** A pull request that GitHub deletes after it was overlaid must not stop every later command. */
export async function detailsOf({ pr, named }: OverlayRequest, github: GitHub): Promise<Result<PullRequest>> {
  try {
    return await askGitHub(() => github.pullRequest(pr));
  } catch (error) {
    if (named || !(error instanceof NoSuchPullError)) throw error;
    return failure("GitHub no longer has it, so drop it with --drop-overlay");
  }
}

/** An outage costs only the pull request that needs the answer. */
export function askGitHub<T>(work: () => Promise<T>): Promise<Result<T>> {
  return attempt(work, UnreachableError, "unavailable");
}
