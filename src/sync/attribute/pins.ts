import { compareText, groupBy, narrow } from "../../model/collections.ts";
import type { UnmeasuredPoints } from "../../model/outcome.ts";
import type { Measurement } from "../../model/page.ts";
import type { PointPin } from "../../model/snapshot.ts";
import type { LaneConfig, Row } from "../../model/upstream.ts";
import type { DashboardRow } from "../../sources/dashboard-replies.ts";
import type { RowMatch } from "./assign.ts";
import { hasOffloadOf, hasShapeOf } from "./match.ts";

const SIGNIFICANT_DIGITS = 6;

/** One pin for each search-space row in each run. */
export function pinsOf(matches: RowMatch[], metrics: string[]): PointPin[] {
  const ordered = matches.toSorted(
    (a, b) => a.row - b.row || a.measured.conc - b.measured.conc || compareText(a.measured.id, b.measured.id),
  );
  const groups = groupBy(ordered, ({ row, origin }) => `${row} ${origin.run} ${origin.commit}`);
  return [...groups.values()].map((group) => ({
    row: group[0].row,
    concs: group.map(({ measured }) => measured.conc),
    status: "verified",
    origin: group[0].origin,
    measurements: group.filter(({ isTwin }) => !isTwin).map(({ measured }) => measurementOf(measured, metrics)),
  }));
}

/** The points that the lane has at the pin, and that no row measured. */
export function unmeasuredPointsOf(lane: LaneConfig, matches: RowMatch[]): UnmeasuredPoints[] {
  const open = lane.rows.map((row) => ({ ...row }));
  function strike({ measured, row: index }: RowMatch, fits: (row: Row) => boolean): boolean {
    const fitting = narrow(open.filter(fits), (row) => hasOffloadOf(measured, row));
    const [row] = narrow(fitting, (each) => each.index === index);
    if (row) row.concs = row.concs.filter((conc) => conc !== measured.conc);
    return row !== undefined;
  }
  const relabelled = matches.filter((match) => !strike(match, (row) => hasShapeOf(match.measured, row)));
  // Main corrects a row's labels, its topology included, without a new run.
  for (const match of relabelled) strike(match, (row) => row.index === match.row);
  return open
    .filter(({ concs }) => concs.length > 0)
    .map(({ index, concs }) => ({ lane: lane.key, row: index, concs }));
}

function measurementOf({ id, conc, metrics }: DashboardRow, names: string[]): Measurement {
  const kept = names.flatMap((name) => {
    const value = typeof metrics[name] === "string" ? Number.parseFloat(metrics[name]) : metrics[name];
    const isNumber = typeof value === "number" && Number.isFinite(value);
    return isNumber ? [[name, Number(value.toPrecision(SIGNIFICANT_DIGITS))]] : [];
  });
  return { conc, rowId: id, metrics: Object.fromEntries(kept) };
}
