import { groupBy } from "../../model/collections.ts";
import type { Finding } from "../../model/outcome.ts";
import { atMost } from "../../model/plain-text.ts";
import type { UnreadableRow } from "../../sources/dashboard.ts";
import type { SetAside } from "./assign.ts";
import type { Family } from "./family.ts";
import { describeShape, hasShapeIn } from "./match.ts";
import type { LaneOnCurve } from "./names.ts";

const ROWS_NAMED = 5;

const FIXES = {
  unmatched: "Compare the rows with the master config at that commit, and with the names in pipeline/dashboard.yaml.",
  ambiguous: "Ask upstream to give these points different labels. Until then the rows verify nothing.",
};

/** Rows that verify nothing. Those of an unresolved run are reported through the lanes that they hold. */
export function rowFindings({ setAside }: Family, lanes: LaneOnCurve[]): Finding[] {
  return [...groupBy(setAside, ({ reason }) => reason).values()].flatMap((group) => {
    const [{ kind, reason }] = group;
    if (kind !== "unmatched" && kind !== "ambiguous") return [];
    const mayOwn = (lane: LaneOnCurve): boolean =>
      group.some(({ keys, measured }) => keys?.includes(lane.key) ?? hasShapeIn(measured, lane));
    const message = `${describeRows(group)} not used: ${reason}.`;
    return [{ code: `row-${kind}`, lane: lanes.find(mayOwn)?.key ?? "", message, fix: FIXES[kind] }];
  });
}

export function unreadableFindings(rows: UnreadableRow[]): Finding[] {
  return [...groupBy(rows, ({ problem }) => problem)].map(([problem, group]) => ({
    code: "row-unreadable",
    lane: "",
    message: `${rowsAre(group.map(({ id }) => id ?? "without an id"))} unreadable: ${problem}.`,
    fix: "If the next sync says the same, the dashboard has changed its format: update agentx-mirror.",
  }));
}

export function isAboutRowsAlone({ code, lane }: Finding): boolean {
  return lane === "" && code.startsWith("row-");
}

export function rowRemarks({ setAside, matches, later }: Family, title: string): string[] {
  const elsewhere = setAside.filter(({ kind }) => kind === "elsewhere");
  const approximate = matches.filter(({ origin }) => origin.approximate);
  return [
    ...[...groupBy(elsewhere, ({ reason }) => reason)].map(
      ([reason, group]) => `${describeRows(group)} not used: ${reason}.`,
    ),
    ...approximate.map(
      ({ key, origin }) => `${key} is approximate: points of run ${origin.run} are rendered at its merge into main.`,
    ),
    ...(later.length > 0 ? [`The dashboard has results for ${title} that were merged after the pin.`] : []),
  ];
}

function describeRows(group: SetAside[]): string {
  return rowsAre(group.map(({ measured }) => `${measured.id} (${describeShape(measured)})`));
}

function rowsAre(names: string[]): string {
  if (names.length === 1) return `Dashboard row ${names[0]} is`;
  return `Dashboard rows ${atMost(names, ROWS_NAMED)} are`;
}
