import { meaningOfLaunch } from "../../lanes/compare.ts";
import type { Upstream } from "../../lanes/pin.ts";
import type { RenderedLane } from "../../lanes/reader.ts";
import { compareThreeWay } from "../../lanes/three-way.ts";
import { originAt } from "../../lanes/version.ts";
import { canonicalJson, groupBy } from "../../model/collections.ts";
import { LaneError } from "../../model/errors.ts";
import type { Result } from "../../model/result.ts";
import { attempt } from "../../model/result.ts";
import type { PointPin } from "../../model/snapshot.ts";
import type { Row, Tree } from "../../model/upstream.ts";
import { matchesWildcard } from "../../model/wildcard.ts";
import { addedEntries } from "../../upstream/changelog.ts";
import type { Evidence } from "./evidence.ts";
import type { Merge } from "./merged.ts";

interface OverlaidLane {
  key: string;
  pr: number;
  head: string;
  merge?: Merge;
  use: Result<Evidence>;
}

/** One concurrency of one row. */
interface SweepPoint {
  row: Row;
  conc: number;
  /** Equal for the same point at two commits, whatever its flags. */
  identity: string;
  meaning: string;
}

/** The head's points: each at the commit of the `/use` run where that run measured it, else in progress at the head. */
export async function pinOverlaidLane(upstream: Upstream, lane: OverlaidLane): Promise<PointPin[]> {
  const atHead = jobsOf(await upstream.reader.renderLane(lane.head, lane.key));
  const inProgress = ({ row, conc }: SweepPoint, reason: string): PointPin =>
    pinOf(row, conc, "in-progress", { ...originAt(lane.head), pr: lane.pr, reason });

  const evidence = lane.use;
  if (!evidence.ok) return mergedByRow(atHead.map((job) => inProgress(job, evidence.reason)));
  const use = evidence.value;
  const measured = await attempt(() => laneAtRun(upstream, lane, use.origin.commit));
  if (!measured.ok) {
    return mergedByRow(
      atHead.map((job) => inProgress(job, `/use run ${use.origin.run} does not count: ${measured.reason}`)),
    );
  }

  const counterparts = pairJobs(atHead, jobsOf(measured.value));
  return mergedByRow(
    atHead.map((job) => {
      const ran = counterparts.get(job);
      if (!ran) return inProgress(job, `the point is newer than /use run ${use.origin.run}`);
      const verdict = use.verdict(measured.value.config, ran.row, ran.conc);
      if (!verdict.ok) return inProgress(job, verdict.reason);
      return pinOf(ran.row, ran.conc, "verified-pr", { ...use.origin, ...verdict.value });
    }),
  );
}

/** A run may belong to another pull request, or predate the change, so its commit must pass the same rule as a head. */
async function laneAtRun(upstream: Upstream, { key, merge }: OverlaidLane, commit: string): Promise<RenderedLane> {
  if (!(await upstream.repository.hasCommit(commit))) throw new LaneError("its commit is no longer served");
  const main = { ...upstream, pin: merge?.before ?? upstream.pin };
  const { base, added, changed, stale, alreadyOnMain } = await compareThreeWay(main, commit, [key]);
  if (!merge && stale.length > 0) throw new LaneError("main has changed the lane since its commit");
  const touched = merge ? [added, changed, stale, alreadyOnMain] : [added, changed];
  if (touched.flat().length === 0) throw new LaneError("its commit does not change this lane");
  const [before, after] = await Promise.all([upstream.repository.tree(base), upstream.repository.tree(commit)]);
  // Sibling keys give their jobs the same names, so only the changelog tells which of them ran.
  if (await isLeftOutOfSweep(key, before, after)) throw new LaneError("its changelog entries do not name this lane");
  return upstream.reader.renderLane(commit, key);
}

function jobsOf({ config, points }: RenderedLane): SweepPoint[] {
  return config.rows.flatMap((row) =>
    points
      .filter((point) => point.row === row.index)
      .flatMap(({ concs, launch }) =>
        concs.map((conc) => ({
          row,
          conc,
          identity: canonicalJson([conc, row.declared, row.kvOffloading, row.kvBackend?.name, row.specDecoding]),
          meaning: meaningOfLaunch(launch),
        })),
      ),
  );
}

/** Rows can repeat a point, so identical launches pair up first and no job is used twice. */
function pairJobs(atHead: SweepPoint[], atRun: SweepPoint[]): Map<SweepPoint, SweepPoint> {
  const pairs = new Map<SweepPoint, SweepPoint>();
  const free = new Set(atRun);
  for (const needsSameLaunch of [true, false]) {
    for (const job of atHead.filter((each) => !pairs.has(each))) {
      const match = [...free].find(
        (each) => each.identity === job.identity && (!needsSameLaunch || each.meaning === job.meaning),
      );
      if (match && free.delete(match)) pairs.set(job, match);
    }
  }
  return pairs;
}

function pinOf(row: Row, conc: number, status: PointPin["status"], origin: PointPin["origin"]): PointPin {
  return { row: row.index, concs: [conc], status, origin, measurements: [] };
}

function mergedByRow(pins: PointPin[]): PointPin[] {
  const groups = groupBy(pins, ({ row, origin }) => canonicalJson([row, origin]));
  return [...groups.values()].map((group) => ({ ...group[0], concs: group.flatMap((pin) => pin.concs) }));
}

/**
 * A sweep runs the lanes that the new changelog entries name. Sibling lanes can give their jobs the same names,
 * so only this tells a lane that was left out from the one that ran.
 */
export async function isLeftOutOfSweep(key: string, base: Tree, run: Tree): Promise<boolean> {
  const patterns = (await addedEntries(base, run)).flatMap((entry) => entry.keys);
  return patterns.length > 0 && !patterns.some((pattern) => matchesWildcard(pattern, key));
}
