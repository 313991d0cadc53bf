import { ascending, unique } from "../../model/collections.ts";
import type { Pipeline } from "../../model/pipeline/index.ts";
import { matchesWildcard } from "../../model/wildcard.ts";
import type { OpenPullRequest } from "../../sources/github/pulls.ts";
import type { GitHub } from "../../sources/github.ts";

/** Whether it touches a lane is for git to say, once its head is fetched. */
export function isDiscoverable(pull: OpenPullRequest, { upstream }: Pipeline): boolean {
  const { labels, include, exclude } = upstream.discover;
  if (exclude.includes(pull.number)) return false;
  if (include.includes(pull.number)) return true;
  const isSwept = pull.labels.some((label) => labels.some((pattern) => matchesWildcard(pattern, label)));
  return isSwept && !pull.draft && pull.baseBranch === upstream.branch;
}

/** The pull requests that `sync --discover` looks at, oldest first. */
export async function discoverOverlays(github: GitHub, pipeline: Pipeline): Promise<number[]> {
  const discovered = (await github.openPullRequests()).filter((pull) => isDiscoverable(pull, pipeline));
  return ascending(unique(discovered.map((pull) => pull.number)));
}
