import { unique } from "../../model/collections.ts";
import { UnreachableError, UsageError } from "../../model/errors.ts";
import type { RememberedOverlay } from "../../model/snapshot.ts";
import { NoSuchPullError } from "../../sources/github/pulls.ts";
import type { GitHub, PullRequest } from "../../sources/github.ts";
import type { Repository } from "../../sources/repository.ts";

interface OverlayRequest {
  pr: number;
  /** It was typed on this command line. */
  named: boolean;
  /** Only `--discover` ever asked for it. */
  discovered: boolean;
  /** This sync's `--discover` did not find it. */
  missedByDiscovery: boolean;
  remembered?: RememberedOverlay;
}

/** A pull request at one frozen head, or why it could not be read this time. */
export type Pull = OverlayRequest & ({ head: string; details?: PullRequest } | { failure: string });

interface OverlayChoice {
  named: number[];
  dropped: number[];
  /** Undefined without `--discover`. */
  discovered?: number[];
  remembered: RememberedOverlay[];
}

/** The overlays of this sync in order of precedence, and the remembered ones that it lets go. */
export function chooseOverlays({ named, dropped, discovered, remembered }: OverlayChoice): {
  requests: OverlayRequest[];
  released: RememberedOverlay[];
} {
  const memory = new Map(remembered.map((each) => [each.pr, each]));
  for (const pr of dropped) {
    if (named.includes(pr)) throw new UsageError(`Pull request ${pr} is both overlaid and dropped. Give one option.`);
    if (memory.has(pr)) continue;
    const current = [...memory.keys()].join(", ") || "none";
    throw new UsageError(`--drop-overlay ${pr}: that is not an overlay of the last sync. Its overlays: ${current}.`);
  }
  const all = unique([...memory.keys(), ...named, ...(discovered ?? [])]).filter((pr) => !dropped.includes(pr));
  // Older overlays keep their precedence, except that the command line orders those that it names.
  const inTypedOrder = unique(named);
  const requests = all
    .map((pr) => (named.includes(pr) ? (inTypedOrder.shift() ?? pr) : pr))
    .map((pr) => ({
      pr,
      named: named.includes(pr),
      discovered: !named.includes(pr) && (!memory.has(pr) || memory.get(pr)?.discovered === true),
      missedByDiscovery: discovered !== undefined && !discovered.includes(pr),
      remembered: memory.get(pr),
    }));
  return { requests, released: remembered.filter(({ pr }) => dropped.includes(pr)) };
}

/** GitHub is asked before git, so that a head which moves in between is read at its newer commit. */
export async function readPulls(requests: OverlayRequest[], repository: Repository, github?: GitHub): Promise<Pull[]> {
  if (requests.length === 0) return [];
  const replies = await Promise.all(requests.map((request) => github && detailsOf(request, github)));
  if (replies.every((reply) => reply instanceof UnreachableError)) throw replies[0];
  const heads = await repository.pullHeads(requests.map(({ pr }) => pr));
  return requests.map((request, index) => {
    const [details, head] = [replies[index], heads.get(request.pr)];
    if (details instanceof UnreachableError) return { ...request, failure: details.message };
    if (details instanceof NoSuchPullError)
      return { ...request, failure: "GitHub no longer has it, so drop it with --drop-overlay" };
    if (head) return { ...request, head, details };
    if (request.named) throw noSuchPull(request.pr);
    return { ...request, failure: `upstream has no refs/pull/${request.pr}/head` };
  });
}

/** A pull request that GitHub deletes after it was overlaid must not stop every later sync. */
function detailsOf(
  { pr, named }: OverlayRequest,
  github: GitHub,
): Promise<PullRequest | UnreachableError | NoSuchPullError> {
  return github
    .pullRequest(pr)
    .catch((error) => (error instanceof NoSuchPullError && !named ? error : keepOutage(error)));
}

export async function requirePullHead(repository: Repository, pr: number): Promise<string> {
  const head = await repository.pullHead(pr);
  if (!head) throw noSuchPull(pr);
  return head;
}

function noSuchPull(pr: number): UsageError {
  const ref = `refs/pull/${pr}/head`;
  return new UsageError(
    `Upstream has no pull request ${pr} (${ref}). Check the number; in a local clone, run \`git fetch origin ${ref}:${ref}\`.`,
  );
}

export function keepOutage(error: unknown): UnreachableError {
  if (error instanceof UnreachableError) return error;
  throw error;
}
