import { isSameLane } from "../../lanes/compare.ts";
import type { Upstream } from "../../lanes/pin.ts";
import { compareThreeWay } from "../../lanes/three-way.ts";
import { unique } from "../../model/collections.ts";
import type { LaneFilter } from "../../model/pipeline/lane-filter.ts";
import { valueIfOk } from "../../model/result.ts";
import type { PointPin } from "../../model/snapshot.ts";
import type { PullRequest } from "../../sources/github.ts";
import type { OverlayInput } from "../overlay.ts";

/** Main before and after it took a pull request. */
export interface Merge {
  before: string;
  after: string;
}

/** Undefined unless the pin contains the pull request. */
export async function mergeInPin(upstream: Upstream, head: string, details?: PullRequest): Promise<Merge | undefined> {
  const { repository, pin } = upstream;
  if (details?.state !== "merged") return undefined;
  const after = details.mergeCommit;
  if (after) {
    const isInPin = await repository.isAncestor(after, pin);
    return isInPin ? { before: await repository.resolve(`${after}^`), after } : undefined;
  }
  // Where GitHub names no merge commit, the pin contains a pull request that has nothing left to bring.
  const { added, changed, retired } = await compareThreeWay(upstream, head);
  return [added, changed, retired].flat().length === 0 ? { before: pin, after: head } : undefined;
}

/** The lanes that it brought, and that main has not changed again. */
export async function mergedLanes(
  upstream: Upstream,
  head: string,
  merge: Merge,
  taken: string[],
  compared: LaneFilter[],
): Promise<string[]> {
  const { added, changed, alreadyOnMain } = await compareThreeWay({ ...upstream, pin: merge.before }, head, compared);
  const { keys } = await upstream.reader.masterAt(upstream.pin);
  const own = unique([...added, ...changed, ...alreadyOnMain, ...taken]).filter((key) => keys.includes(key));
  const isCurrent = await Promise.all(own.map((key) => isSameLane(upstream, key, merge.after, upstream.pin)));
  return own.filter((_, index) => isCurrent[index]).sort();
}

/** Those lanes of a merged pull request that the dashboard cannot take over yet. */
export async function awaitingDashboard(
  pr: number,
  lanes: string[],
  { upstream, onMain, previous }: OverlayInput,
): Promise<string[]> {
  const master = await upstream.reader.masterAt(upstream.pin);
  const originsOf = (key: string): PointPin["origin"][] =>
    (valueIfOk(onMain.get(key)) ?? []).map(({ origin }) => origin);
  const verified = previous.records.filter(
    ({ overlay, points }) => overlay === pr && points.some(({ origin }) => origin.run),
  );
  const runs = verified.flatMap(({ points }) => points.map(({ origin }) => origin.run));
  const publishedPages = lanes
    .filter((key) => originsOf(key).some((origin) => origin.pr === pr || runs.includes(origin.run)))
    .map((key) => master.lane(key).modelPrefix);

  async function isAwaited(key: string): Promise<boolean> {
    // Each model has a reply of its own, which can lag. A lane that the run left out will never appear.
    const lags = verified.some((record) => record.key === key && !publishedPages.includes(record.page));
    if (publishedPages.length > 0 && !lags) return false;
    const commits = unique(originsOf(key).map(({ commit }) => commit));
    const isMeasured = await Promise.all(commits.map((commit) => isSameLane(upstream, key, commit, upstream.pin)));
    return !isMeasured.includes(true);
  }

  const awaited = await Promise.all(lanes.map(isAwaited));
  return lanes.filter((_, index) => awaited[index]);
}
