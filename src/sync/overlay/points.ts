import { meaningOfPoint } from "../../lanes/compare.ts";
import type { Upstream } from "../../lanes/pin.ts";
import type { RenderedLane } from "../../lanes/reader.ts";
import { compareThreeWay } from "../../lanes/three-way.ts";
import { type LaneVersion, originAt } from "../../lanes/version.ts";
import { canonicalJson, groupBy, remember } from "../../model/collections.ts";
import { LaneError } from "../../model/errors.ts";
import { attempt, attemptSync, type Result, success, valueIfOk } from "../../model/result.ts";
import type { PointPin } from "../../model/snapshot.ts";
import type { LaneConfig, Row } from "../../model/upstream.ts";
import { matchesWildcard } from "../../model/wildcard.ts";
import { addedEntries, type ChangelogEntry } from "../../upstream/changelog.ts";
import type { Evidence } from "./evidence.ts";
import type { Merge } from "./merged.ts";
import { unverified } from "./use-jobs.ts";

interface OverlaidLane {
  key: string;
  pr: number;
  head: string;
  /** The head is a commit that the user chose, so no other commit's launch may stand in for it. */
  pinned?: boolean;
  merge?: Merge;
  main?: LaneVersion;
  use: Result<Evidence>;
}

/** One concurrency of one row. */
interface SweepPoint {
  row: Row;
  conc: number;
  /** Equal for the same point at two commits, whatever its flags. */
  identity: string;
  /** Equal for the same launch, image and checkpoint. */
  meaning: string;
}

/** The head's points: each at the `/use` run that measured it, else at main's run of the same launch, else in progress. */
export async function pinOverlaidLane(upstream: Upstream, lane: OverlaidLane): Promise<PointPin[]> {
  const atHead = sweepPointsOf(await upstream.reader.renderLane(lane.head, lane.key));
  const byUseRun = await useRunPins(upstream, lane, atHead);
  const onMain = await verifiedOnMain(upstream, lane);
  return mergedByRow(
    atHead.map((point) => {
      const measured = byUseRun(point);
      if (measured.ok) return measured.value;
      // Each point of main is used once, since rows can repeat a point.
      const kept = onMain.get(`${point.conc} ${point.meaning}`)?.shift();
      const origin = { ...originAt(lane.head), pr: lane.pr, reason: measured.reason };
      return kept ?? pinOf(point.row, point.conc, "in-progress", origin);
    }),
  );
}

async function useRunPins(
  upstream: Upstream,
  lane: OverlaidLane,
  atHead: SweepPoint[],
): Promise<(point: SweepPoint) => Result<PointPin>> {
  const { use } = lane;
  if (!use.ok) return () => use;
  const { origin, verdict } = use.value;
  const measured = await attempt(() => laneAtRun(upstream, lane, origin.commit));
  if (!measured.ok) return () => unverified(`/use run ${origin.run} does not count: ${measured.reason}`);
  const { rendered, others } = measured.value;
  const counterparts = pairPoints(atHead, sweepPointsOf(rendered), lane.pinned);
  return (point) => {
    const ran = counterparts.get(point);
    if (!ran && lane.pinned) return unverified(`/use run ${origin.run} measured another version of it`);
    if (!ran) return unverified(`the point is newer than /use run ${origin.run}`);
    const proof = verdict(rendered.config, ran.row, ran.conc, others);
    return proof.ok ? success(pinOf(ran.row, ran.conc, "verified-pr", { ...origin, ...proof.value })) : proof;
  };
}

/** Main's verified points, one concurrency each, by that concurrency and their meaning. */
async function verifiedOnMain({ reader }: Upstream, { key, main }: OverlaidLane): Promise<Map<string, PointPin[]>> {
  const points = new Map<string, PointPin[]>();
  for (const pin of main?.pins.filter(({ status }) => status === "verified") ?? []) {
    const atRun = sweepPointsOf(await reader.renderLane(pin.origin.commit, key));
    for (const { conc, meaning } of atRun.filter(
      ({ row, conc }) => row.index === pin.row && pin.concs.includes(conc),
    )) {
      const measurements = pin.measurements.filter((each) => each.conc === conc);
      remember(points, `${conc} ${meaning}`, () => []).push({ ...pin, concs: [conc], measurements });
    }
  }
  return points;
}

/** A lane at the commit of a run, and the other lanes that the run's changelog entries name. */
interface SweptLane {
  rendered: RenderedLane;
  others: LaneConfig[];
}

/** A run may belong to another pull request, or predate the change, so its commit must pass the same rule as a head. */
async function laneAtRun(upstream: Upstream, { key, merge }: OverlaidLane, commit: string): Promise<SweptLane> {
  if (!(await upstream.repository.hasCommit(commit))) throw new LaneError("its commit is no longer served");
  const main = { ...upstream, pin: merge?.before ?? upstream.pin };
  const { base, added, changed, stale, alreadyOnMain } = await compareThreeWay(main, commit, [{ lane: [key] }]);
  if (!merge && stale.length > 0) throw new LaneError("main has changed the lane since its commit");
  const touched = merge ? [added, changed, stale, alreadyOnMain] : [added, changed];
  if (touched.flat().length === 0) throw new LaneError("its commit does not change this lane");
  const entries = await upstream.reader.remember(["changelog", base, commit], async () =>
    addedEntries(await upstream.repository.tree(base), await upstream.repository.tree(commit)),
  );
  if (isLeftOutOfSweep(key, entries)) throw new LaneError("its changelog entries do not name this lane");
  const master = await upstream.reader.masterAt(commit);
  const others = master.keys
    .filter((other) => other !== key && entries.length > 0 && !isLeftOutOfSweep(other, entries))
    .flatMap((other) => valueIfOk(attemptSync(() => master.lane(other))) ?? []);
  return { rendered: await upstream.reader.renderLane(commit, key), others };
}

function sweepPointsOf({ config, points }: RenderedLane): SweepPoint[] {
  return config.rows.flatMap((row) =>
    points
      .filter((point) => point.row === row.index)
      .flatMap(({ concs, launch }) =>
        concs.map((conc) => ({
          row,
          conc,
          identity: canonicalJson([conc, row.declared, row.kvOffloading, row.kvBackend?.name, row.specDecoding]),
          meaning: meaningOfPoint(config, launch),
        })),
      ),
  );
}

/** Rows can repeat a point, so identical launches pair up first and no point is used twice. */
function pairPoints(atHead: SweepPoint[], atRun: SweepPoint[], pinned = false): Map<SweepPoint, SweepPoint> {
  const pairs = new Map<SweepPoint, SweepPoint>();
  const free = new Set(atRun);
  for (const needsSameLaunch of pinned ? [true] : [true, false]) {
    for (const point of atHead.filter((each) => !pairs.has(each))) {
      const match = [...free].find(
        (each) => each.identity === point.identity && (!needsSameLaunch || each.meaning === point.meaning),
      );
      if (match && free.delete(match)) pairs.set(point, match);
    }
  }
  return pairs;
}

function pinOf(row: Row, conc: number, status: PointPin["status"], origin: PointPin["origin"]): PointPin {
  return { row: row.index, concs: [conc], status, origin, measurements: [] };
}

function mergedByRow(pins: PointPin[]): PointPin[] {
  const groups = groupBy(pins, ({ row, origin }) => canonicalJson([row, origin]));
  return [...groups.values()].map((group) => ({
    ...group[0],
    concs: group.flatMap((pin) => pin.concs),
    measurements: group.flatMap((pin) => pin.measurements),
  }));
}

/**
 * A sweep runs the lanes that the new changelog entries name. Sibling lanes can give their jobs the same names,
 * so only this tells a lane that was left out from the one that ran.
 */
export function isLeftOutOfSweep(key: string, entries: ChangelogEntry[]): boolean {
  const patterns = entries.flatMap((entry) => entry.keys);
  return patterns.length > 0 && !patterns.some((pattern) => matchesWildcard(pattern, key));
}
