import { groupBy } from "../../model/collections.ts";
import { variantId } from "../../model/command-set.ts";
import type { Launch } from "../../model/launch.ts";
import type { Point } from "../../model/page.ts";
import { sameData } from "../../model/same-data.ts";
import { compare, compareFields, type Difference, identityOf, pairByName } from "./difference.ts";
import { compareLaunches, compareSettings, processesOf } from "./launches.ts";

export interface PointDifferences {
  submitted: Difference[];
  /** By `router/kv`, without what the submitted launch shares. */
  derived: Map<string, Difference[]>;
  /** The variants that both sides have, and whether each differs in any way. */
  variantDiffers: Map<string, boolean>;
  provenance: Difference[];
}

export function compareSubmitted(before: Point, after: Point): Difference[] {
  return [
    ...compare({ kind: "image", name: "image" }, before.image, after.image),
    ...compare({ kind: "checkpoint", name: "checkpoint" }, before.checkpoint, after.checkpoint),
    ...compareFields(
      "deployment",
      { deployment: (point) => point.deployment, GPUs: (point) => point.gpus },
      before,
      after,
    ),
    ...compareLaunches(before.launch, after.launch),
  ];
}

export function comparePoints(before: Point, after: Point): PointDifferences {
  const submitted = compareSubmitted(before, after);
  const common = submitted.filter(({ kind }) => kind === "image" || kind === "checkpoint" || kind === "deployment");
  const derived = compareUnavailable(before, after);
  const variantDiffers = new Map<string, boolean>();
  for (const [id, a, b] of pairByName(variantsOf(before), variantsOf(after))) {
    // A variant that is now the submitted launch, or the reverse, was offered all along.
    if (!(a && b) && id === variantId((a ? after : before).launch)) continue;
    const differences =
      a && b ? compareLaunches(a, b) : compare({ kind: "variant", name: "offered" }, yesOrNo(a), yesOrNo(b));
    if (a && b) variantDiffers.set(id, common.length + differences.length > 0);
    derived.set(id, [...(derived.get(id) ?? []), ...without(differences, submitted)]);
  }
  return { submitted, derived, variantDiffers, provenance: compareProvenance(before, after) };
}

function variantsOf({ variants }: Point): [string, Launch][] {
  return variants.map((variant) => [variantId(variant), variant]);
}

function yesOrNo(variant: Launch | undefined): string {
  return variant ? "yes" : "no";
}

function without(differences: Difference[], known: Difference[]): Difference[] {
  const keyOf = (difference: Difference): string => `${difference.process} ${identityOf(difference)}`;
  const keys = new Set(differences.length > 0 ? known.map(keyOf) : []);
  return differences.filter((difference) => !keys.has(keyOf(difference)));
}

function compareUnavailable(before: Point, after: Point): Map<string, Difference[]> {
  const reasons = ({ unavailable }: Point): [string, string][] =>
    Array.from(groupBy(unavailable, variantId), ([id, group]) => [id, group.map(({ reason }) => reason).join("\n")]);
  const pairs = pairByName(reasons(before), reasons(after));
  return new Map(pairs.map(([id, a, b]) => [id, compare({ kind: "variant", name: "unavailable because" }, a, b)]));
}

/** Everything else about a point: none of it changes what a reader runs. */
function compareProvenance(before: Point, after: Point): Difference[] {
  const fields: Record<string, (point: Point) => unknown> = {
    status: ({ status }) => status,
    detail: ({ detail }) => detail,
    "declared topology": ({ declared }) => declared,
    measurements: ({ measurements }) => measurements.map(({ rowId }) => `row ${rowId}`).join(", ") || undefined,
  };
  const origins = pairByName<unknown>(Object.entries(before.provenance), Object.entries(after.provenance));
  return [
    ...compareFields("provenance", fields, before, after),
    ...origins.flatMap(([name, a, b]) => compare({ kind: "provenance", name }, a, b)),
    ...compareReplays(before, after),
    ...compareMetrics(before, after),
    ...compareRemovals(before.launch, after.launch),
  ];
}

function compareReplays({ replay: before }: Point, { replay: after }: Point): Difference[] {
  const subject = { kind: "provenance", name: "replay client" } as const;
  return [
    ...compare(subject, before?.cmd, after?.cmd),
    ...compare({ ...subject, path: "source" }, before?.source, after?.source),
    ...(before && after ? compareSettings(before, after) : []).map((difference) => ({
      ...difference,
      ...subject,
      path: [difference.name, difference.path].filter(Boolean).join(" "),
    })),
  ];
}

/** A new row has new figures, so only those of one row are compared. */
function compareMetrics(before: Point, after: Point): Difference[] {
  return after.measurements.flatMap(({ rowId, metrics }) => {
    const old = before.measurements.find((each) => each.rowId === rowId)?.metrics ?? metrics;
    return pairByName(Object.entries(old), Object.entries(metrics)).flatMap(([path, a, b]) =>
      compare({ kind: "provenance", name: "metric", path }, a, b),
    );
  });
}

function compareRemovals(before: Launch, after: Launch): Difference[] {
  return pairByName(processesOf(before), processesOf(after)).flatMap(([process, a, b]) => {
    if (!a || !b || sameData(a.removed, b.removed)) return [];
    const [old = [], now = []] = [a, b].map(({ removed }) =>
      removed.map(({ name, reason }) => [name, reason] as const),
    );
    return pairByName(old, now).flatMap(([path, x, y]) =>
      compare({ kind: "provenance", name: "left out", path, process }, x, y),
    );
  });
}
