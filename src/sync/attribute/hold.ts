import { compareText } from "../../model/collections.ts";
import type { PointPin } from "../../model/snapshot.ts";
import type { Family } from "./family.ts";
import { hasShapeIn } from "./match.ts";
import type { LaneOnCurve } from "./names.ts";
import { rankOf } from "./snapshots.ts";

/** Why the dashboard's answer for a lane cannot be trusted now. `before` are its verified points of the last sync. */
export async function reasonToHold(lane: LaneOnCurve, before: PointPin[], family: Family): Promise<string | undefined> {
  const own = family.matches.filter(({ key }) => key === lane.key);
  const accounted = new Set([...own.map(({ measured }) => measured), ...family.later].map((row) => row.id));
  const lost = new Set(rowIdsOf(before).filter((id) => !accounted.has(id)));
  const isAtStake = own.length === 0 || lost.size > 0;

  const doubt = family.setAside.find(
    ({ measured, kind }) =>
      lost.has(measured.id) || (kind === "unresolved" && (isAtStake || hasShapeIn(measured, lane))),
  );
  if (doubt) return doubt.reason;
  const [unreadable] = family.unreadable;
  if (unreadable && isAtStake) return `the dashboard sent a row that cannot be read (${unreadable.problem})`;
  if (lost.size === 0) return undefined;

  const unassigned = family.setAside.find(({ kind }) => kind !== "elsewhere");
  if (unassigned && own.length === 0) return `its new rows cannot be attributed: ${unassigned.reason}`;
  return reasonToDoubtLoss(lane, before, lost, family);
}

function rowIdsOf(points: PointPin[]): string[] {
  return points.flatMap((point) => point.measurements.map(({ rowId }) => rowId));
}

/** Rows go when a newer run replaces their curve, or when they are purged. Anything else is a stale reply. */
async function reasonToDoubtLoss(
  lane: LaneOnCurve,
  before: PointPin[],
  lost: Set<string>,
  family: Family,
): Promise<string | undefined> {
  const lastDate = latest(before.map(({ origin }) => origin.date ?? ""));
  const own = family.matches.filter(({ key }) => key === lane.key).map(({ measured }) => measured);
  // A run of a related framework replaces another curve, and so proves nothing about this one.
  const rows = [...own, ...family.rows.filter((row) => row.framework === lane.curve.framework)];
  if (rows.some((row) => row.date > lastDate)) return undefined;
  const gone = "the dashboard no longer shows its rows, although no newer run replaced them";
  if (rows.length === 0) return gone;

  const rank = latest((await family.history()).filter((row) => lost.has(row.id)).map(rankOf));
  const isPurged = rank === "";
  if (isPurged) return own.length > 0 ? undefined : gone;
  return latest(rows.map(rankOf)) > rank ? undefined : "the dashboard's current rows disagree with its history";
}

function latest(texts: string[]): string {
  return texts.toSorted(compareText).at(-1) ?? "";
}
