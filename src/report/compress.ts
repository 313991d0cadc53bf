import { ascending, groupBy, unique } from "../model/collections.ts";
import { pointCount } from "../model/lanes.ts";
import type { Change, LaneDiff, PointGroup } from "../model/report.ts";

/** One change at one concurrency. `was` is the concurrency that its old value belongs to. */
interface ValueAtConc {
  change: Change;
  group: PointGroup;
  conc: number;
  was: number;
}

const LISTABLE = /^-?[\d.]+$/;
const MIN_LIST = 4;
/** Provenance that each point has its own of, so that a new run changes it at every point. */
const PER_POINT = ["measurements", "job", "row", "recipe", "override", "detail"];

const STATUS_NAMES = ["status", "held", "frozen", "superseded", "image status"];

/** A lane's changes as they are shown. Those of `status` are never folded. */
export function shownChanges(lane: LaneDiff): Record<"status" | "submitted" | "derived" | "provenance", Change[]> {
  const provenance = compressed(lane.provenanceChanges, lane);
  return {
    status: provenance.filter(({ name }) => STATUS_NAMES.includes(name)),
    submitted: compressed(lane.changes, lane),
    derived: compressed(lane.derivedChanges, lane),
    provenance: provenance.filter(({ name }) => !STATUS_NAMES.includes(name)),
  };
}

/** The changes as a reader gets them. Values that follow concurrency are one row, and a list shows what it gained. */
export function compressed(
  changes: readonly Change[],
  { newPoints = [], counts }: Pick<LaneDiff, "newPoints" | "counts">,
): Change[] {
  const moved = newPoints.filter(({ relation }) => relation === "moved");
  const valuesOf = (change: Change): ValueAtConc[] =>
    change.points.flatMap((group) =>
      group.concs.map((conc) => {
        const move = moved.find(({ point }) => point.deploymentId === group.deploymentId && point.concs[0] === conc);
        return { change, group, conc, was: move?.like.concs[0] ?? conc };
      }),
    );
  const settings = groupBy(changes, ({ kind, name, path, processes, variants }) =>
    JSON.stringify([kind, name, path, processes, variants]),
  );
  return [...settings.values()].flatMap((same) => {
    if (same[0].kind === "provenance")
      return PER_POINT.includes(same[0].name) && same.length > 2 ? asOneRow(same, counts?.after.points) : same;
    const isNumeric = same.every(({ before, after }) => [before, after].every((v) => v === null || LISTABLE.test(v)));
    if (!isNumeric) return same.map(withListChange);
    const values = same.flatMap(valuesOf);
    const rows = same.length > 1 ? byConcurrency(same[0], values, values.length === counts?.after.points) : [];
    return rows.length > 0 && rows.length < same.length ? rows : same.map((change) => withKeptFactor(change, values));
  });
}

function asOneRow(same: [Change, ...Change[]], lanePoints: number | undefined): Change {
  const listOf = (side: "before" | "after"): string | null =>
    unique(same.flatMap((each) => each[side] ?? [])).join(", ") || null;
  const deployments = groupBy(
    same.flatMap(({ points }) => points),
    ({ deployment }) => deployment,
  );
  const points = [...deployments.values()].map((groups) => ({
    ...groups[0],
    concs: ascending(groups.flatMap(({ concs }) => concs)),
  }));
  const scope = pointCount(points) === lanePoints ? "all" : "some";
  return { ...same[0], before: listOf("before"), after: listOf("after"), points, scope };
}

/** One row if one rule covers all the values. Otherwise a rule or a list for each deployment. */
function byConcurrency(setting: Change, values: ValueAtConc[], coversLane: boolean): Change[] {
  const deployments = [...groupBy(values, ({ group }) => group.deploymentId ?? group.deployment).values()];
  const everywhere = rulesOf(values);
  const rows = deployments.map((own) => {
    const sorted = own.toSorted((a, b) => a.conc - b.conc);
    const rules = everywhere.includes(undefined) ? rulesOf(sorted) : everywhere;
    const listOf = (side: "before" | "after"): string => sorted.map(({ change }) => change[side] ?? "—").join(", ");
    const [before = listOf("before"), after = listOf("after")] = rules;
    // Lists are read against the concurrencies, so those must be named.
    const whole = own[0].group.whole && !rules.includes(undefined);
    return {
      before,
      after: after === before && !rules.includes(undefined) ? `still ${after}` : after,
      group: { ...own[0].group, concs: ascending(own.map(({ conc }) => conc)), whole },
    };
  });
  return [...groupBy(rows, ({ before, after }) => JSON.stringify([before, after])).values()].map((same) => ({
    ...setting,
    before: same[0].before,
    after: same[0].after,
    points: same.map(({ group }) => group),
    scope: coversLane && !everywhere.includes(undefined) ? "all" : "some",
  }));
}

/** Says so where a value differs only because its point moved. */
function withKeptFactor(change: Change, values: ValueAtConc[]): Change {
  const own = values.filter((value) => value.change === change);
  const [factor, ...others] = unique(
    own.flatMap(({ was, conc }) => [factorOf(change.before, was), factorOf(change.after, conc)]),
  );
  return factor && others.length === 0 ? { ...change, after: `${change.after}, still ${factor}` } : change;
}

/** For each side: its one value, or its multiple of the concurrency, or undefined. */
function rulesOf(values: ValueAtConc[]): (string | null | undefined)[] {
  return (["before", "after"] as const).map((side) => {
    const texts = unique(values.map(({ change }) => change[side]));
    if (texts.length === 1) return texts[0];
    const factors = unique(values.map((each) => factorOf(each.change[side], side === "before" ? each.was : each.conc)));
    return factors.length === 1 ? factors[0] : undefined;
  });
}

/** Such as "2× concurrency". Undefined unless the value is a round multiple. */
export function factorOf(value: string | null, conc: number): string | undefined {
  const factor = Number(value) / conc;
  return factor > 0 && Number.isInteger(factor * 8) ? `${factor}× concurrency` : undefined;
}

function withListChange(change: Change): Change {
  if (change.kind !== "flag" && change.kind !== "variable" && change.path === undefined) return change;
  const [old = [], now = []] = [change.before, change.after].map((text) => text?.match(/[^\s,[\]]+/g) ?? []);
  const [inOld, inNew] = [new Set(old), new Set(now)];
  const kept = old.filter((item) => inNew.has(item));
  const edits = Object.entries({
    plus: now.filter((item) => !inOld.has(item)),
    without: old.filter((item) => !inNew.has(item)),
  }).flatMap(([word, items]) => (items.length > 0 ? `${word} ${items.join(", ")}` : []));
  const keepsOrder = kept.join() === now.filter((item) => inOld.has(item)).join();
  const isList = old.every((item) => LISTABLE.test(item)) || !/\s/.test(`${change.before}${change.after}`);
  if (!isList || kept.length < Math.max(MIN_LIST, old.length / 2) || !keepsOrder || edits.length === 0) return change;
  return {
    ...change,
    before: `${old.length} values, ${old[0]} … ${old.at(-1)}`,
    after: `the same, ${edits.join("; ")}`,
  };
}
