import { compareText, groupBy } from "../../model/collections.ts";
import type { Origin } from "../../model/page.ts";
import { failure, type Result, success } from "../../model/result.ts";
import type { LaneRecord } from "../../model/snapshot.ts";
import { DashboardError } from "../../sources/dashboard.ts";
import type { DashboardRow } from "../../sources/dashboard-replies.ts";
import type { AttributeInputs } from "../attribute.ts";
import { isOfMain } from "../previous.ts";
import type { RowMatch, SetAside } from "./assign.ts";
import { rankOf, startOf } from "./curves.ts";
import type { Family } from "./family.ts";
import { describeShape, hasShapeIn } from "./match.ts";
import type { LaneOnCurve } from "./names.ts";
import { parseRunUrl } from "./runs.ts";

/** What the dashboard says about one lane. */
export interface LaneRows {
  matches: Result<RowMatch[]>;
  /** Points that the last sync verified, by a run that the dashboard has purged since. */
  withdrawn: VerifiedPoint[];
}

interface VerifiedPoint {
  row: number;
  conc: number;
  origin: Origin;
  rowId?: string;
}

const STALE_REPLY = "the dashboard's current rows disagree with its history";

/** A lane's rows: those of its own newest run, and of the runs that this one appends to. Throws a DashboardError. */
export async function rowsOfLane(lane: LaneOnCurve, family: Family, inputs: AttributeInputs): Promise<LaneRows> {
  const { matches, setAside } = await newestRows(lane, family);
  const lost = verifiedBefore(lane.key, inputs.previous).filter(
    (point) => !matches.some((match) => isMatchOf(point, match)) && !family.later.some((row) => isRowOf(point, row)),
  );
  const withdrawn = await withdrawnAmong(lost, { lane, matches, setAside }, family);
  const [first] = matches;
  if (!first) return { matches: failure(whyUnmeasured(lane, family, setAside), "unmeasured"), withdrawn };
  if (inputs.pipeline.upstream.superseded === "keep") return { matches: success(matches), withdrawn };
  const current = matches.filter(({ origin }) => !origin.superseded);
  const reason = `superseded: run ${first.origin.run} measured it on ${first.origin.date}, and a later run replaced its curve`;
  return { matches: current.length > 0 ? success(current) : failure(reason, "unmeasured"), withdrawn };
}

/** A lane's rows, and those that verify nothing among the rows that were looked through. */
interface RowSearch {
  lane: LaneOnCurve;
  matches: RowMatch[];
  setAside: SetAside[];
}

async function newestRows(lane: LaneOnCurve, family: Family): Promise<RowSearch> {
  const isOwn = ({ key }: RowMatch): boolean => key === lane.key;
  // A key that changed its framework has left its older rows on the other curve.
  const own = family.matches.filter(isOwn).sort((a, b) => compareText(startOf(b.measured), startOf(a.measured)));
  const matches = own.filter(({ measured }) => measured.framework === own[0]?.measured.framework);
  const setAside = [...family.setAside];
  const isComplete = (): boolean => matches.length > 0 && !oldestOf(matches).isAppended;

  for (const rows of isComplete() ? [] : await family.otherStates()) {
    const [newest, oldest] = [matches[0]?.measured, matches[0] && startOf(oldestOf(matches).measured)];
    if (oldest && rows.every((row) => startOf(row) >= oldest)) continue;
    const assignments = await family.assign(rows);
    const aside = assignments.filter((each) => "kind" in each);
    setAside.push(...aside.filter(({ kind, measured }) => kind !== "unresolved" || hasShapeIn(measured, lane)));
    const found = assignments.filter((each) => "key" in each).filter(isOwn);
    if (found.length === 0) continue;
    if (!family.rows.some((row) => row.framework === rows[0].framework && rankOf(row) > rankOf(rows[0]))) {
      throw new DashboardError(STALE_REPLY);
    }
    // An append-only run adds to the lane's earlier points only while it keeps their image.
    const earlier = found.filter(
      ({ measured }) => !oldest || (startOf(measured) < oldest && measured.image === newest?.image),
    );
    matches.push(...earlier.map((match) => ({ ...match, origin: { ...match.origin, superseded: true } })));
    if (earlier.length === 0 || isComplete()) break;
  }
  return { lane, matches: withoutRemeasured(matches), setAside };
}

function oldestOf(matches: RowMatch[]): RowMatch {
  return matches.reduce((a, b) => (startOf(b.measured) < startOf(a.measured) ? b : a));
}

/** An append-only run that repeats a point with another recipe leaves both rows on the curve. */
function withoutRemeasured(matches: RowMatch[]): RowMatch[] {
  const byPoint = groupBy(matches, ({ row, measured }) => `${row} ${describeShape(measured)}`);
  return [...byPoint.values()].map((same) =>
    same.reduce((a, b) => (startOf(b.measured) > startOf(a.measured) ? b : a)),
  );
}

function verifiedBefore(key: string, previous: LaneRecord[]): VerifiedPoint[] {
  const pins =
    previous.find((record) => record.key === key && isOfMain(record) && record.use !== "frozen")?.points ?? [];
  return pins
    .filter(({ status }) => status === "verified")
    .flatMap(({ row, concs, origin, measurements }) =>
      concs.map((conc) => ({ row, conc, origin, rowId: measurements.find((each) => each.conc === conc)?.rowId })),
    );
}

function isMatchOf(point: VerifiedPoint, { measured, row }: RowMatch): boolean {
  return point.rowId === measured.id || (point.row === row && isRowOf(point, measured));
}

/** A run that is ingested again gets new row ids, and twins store none. */
function isRowOf({ rowId, conc, origin }: VerifiedPoint, row: DashboardRow): boolean {
  return rowId === row.id || (conc === row.conc && origin.run === parseRunUrl(row.run_url)?.id);
}

/**
 * The lost points whose run the dashboard has purged. Those that a newer run replaced are not withdrawn. Any other loss
 * throws a DashboardError, which holds the lane.
 */
async function withdrawnAmong(
  lost: VerifiedPoint[],
  { lane, matches, setAside }: RowSearch,
  family: Family,
): Promise<VerifiedPoint[]> {
  const mayBeWithdrawn = matches.length === 0 || lost.length > 0;
  const unresolved = setAside.find(
    ({ measured, kind }) =>
      lost.some(({ rowId }) => rowId === measured.id) ||
      (kind === "unresolved" && (mayBeWithdrawn || hasShapeIn(measured, lane))),
  );
  if (unresolved) throw new DashboardError(unresolved.reason);
  const [unreadable] = family.unreadable;
  if (unreadable && mayBeWithdrawn)
    throw new DashboardError(`the dashboard sent a row that cannot be read (${unreadable.problem})`);
  if (
    matches.some(({ measured }) => lost.every(({ origin }) => measured.date > (origin.date ?? ""))) ||
    lost.length === 0
  )
    return [];

  const { current, history } = family.model;
  const past = await history();
  const isHealthy = current.rows.length > 0 && past.rows.length > 0 && past.unreadable.length === 0;
  if (!isHealthy)
    throw new DashboardError("the dashboard no longer shows its rows, although no newer run replaced them");
  const ofFamily = await family.history();
  const remaining = [
    ...[...current.rows, ...past.rows].filter(({ id }) => lost.some(({ rowId }) => rowId === id)),
    ...ofFamily.filter((row) => lost.some((point) => !point.rowId && isRowOf(point, row))),
  ];
  if (remaining.length === 0) return lost;
  if (matches.some(({ measured }) => remaining.every((row) => startOf(measured) > startOf(row)))) return [];
  const isRenamed = !remaining.some((row) => ofFamily.includes(row));
  throw new DashboardError(isRenamed ? "the dashboard no longer shows its rows under the same names" : STALE_REPLY);
}

function whyUnmeasured(lane: LaneOnCurve, family: Family, setAside: SetAside[]): string {
  const later = family.later.find((row) => row.framework === lane.curve.framework && hasShapeIn(row, lane));
  if (later) return `not measured at the pin: run ${parseRunUrl(later.run_url)?.id} was merged after it`;
  const aside = setAside.find(({ keys, measured }) => keys?.includes(lane.key) ?? hasShapeIn(measured, lane));
  if (aside) return `its dashboard rows cannot be attributed: ${aside.reason}`;
  return "never measured: the dashboard has no rows of it, now or in its history";
}
