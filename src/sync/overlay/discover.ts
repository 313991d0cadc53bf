import { ascending, unique } from "../../model/collections.ts";
import type { Pipeline } from "../../model/pipeline/index.ts";
import { matchesWildcard } from "../../model/wildcard.ts";
import type { GitHub, OpenPullRequest } from "../../sources/github.ts";

/** Master configs, scripts, recipes and launchers, in any layout. Whether a lane really changes is decided later. */
const LANE_INPUT = /^(inferencex-e2e\/|\.github\/)?(configs|benchmarks|runners)\/|(^|\/)golden_al_distribution\//;
const NOT_AGENTIC = /\/(fixed_seq_len|deprecated)\/|\.md$/;

export function mayTouchLanes({ files, baseBranch }: OpenPullRequest, { upstream }: Pipeline): boolean {
  if (baseBranch !== upstream.branch) return false;
  return files?.some((path) => LANE_INPUT.test(path) && !NOT_AGENTIC.test(path)) ?? true;
}

export function isDiscoverable(pull: OpenPullRequest, pipeline: Pipeline): boolean {
  const { labels, include, exclude } = pipeline.upstream.discover;
  if (exclude.includes(pull.number)) return false;
  if (include.includes(pull.number)) return true;
  const isSwept = pull.labels.some((label) => labels.some((pattern) => matchesWildcard(pattern, label)));
  return isSwept && !pull.draft && mayTouchLanes(pull, pipeline);
}

/** The pull requests that `sync --discover` overlays, oldest first. */
export async function discoverOverlays(github: GitHub, pipeline: Pipeline): Promise<number[]> {
  const discovered = (await github.openPullRequests()).filter((pull) => isDiscoverable(pull, pipeline));
  return ascending(unique(discovered.map((pull) => pull.number)));
}
