// What a cell takes from the cookbook's files as they are, so that an export loses nothing that readers rely on.
import { tierLabel } from "../../launch/variants/tiers.ts";
import { groupBy, unique } from "../../model/collections.ts";
import { type Cell, detailWithoutKey } from "./cookbook.ts";

const SEPARATOR = " · ";

/** An image that the sync could not check keeps its published verdict. */
export function withPublishedImage(cell: Cell, published: Cell[]): Cell {
  const known = published.find(({ image, imageStatus }) => image === cell.image && imageStatus);
  if (cell.imageStatus || !known) return cell;
  return { ...cell, imageStatus: known.imageStatus, imageCommit: known.imageCommit ?? null };
}

function speculationOf({ detail }: Cell): string {
  return detail.split(SEPARATOR)[0] ?? "";
}

/** A mark is the measured tier, or a setting as some point has it or lacks it. */
function isTrueOf(mark: string, { points, submitted }: Cell): boolean {
  if (points.every(({ kv }) => mark === `measured with ${tierLabel(kv)}`)) return true;
  const unset = /^(\S+) unset$/.exec(mark)?.[1];
  return points.some(({ launches }) => {
    const settings = launches[submitted]?.blocks.flatMap(({ args, env }) => [...args, ...Object.entries(env)]) ?? [];
    return unset ? settings.every(([name]) => name !== unset) : settings.some((words) => words.join(" ") === mark);
  });
}

function shapeOf({ configKey, hw, ckpt, label }: Cell): string {
  return JSON.stringify([configKey, hw, ckpt, label]);
}

/** The detail of the published cell that had the most of these points, among those whose details are still true. */
function publishedDetail(cell: Cell, published: Cell[]): string | undefined {
  const slotsOf = ({ points }: Cell): string[] =>
    points.flatMap(({ concs, item }) => concs.flatMap((conc) => [`${conc}`, `${conc} of row ${item}`]));
  const slots = slotsOf(cell);
  return published
    .filter((old) => shapeOf(old) === shapeOf(cell) && speculationOf(old) === speculationOf(cell))
    .map((old) => ({
      detail: detailWithoutKey(old),
      shared: slotsOf(old).filter((slot) => slots.includes(slot)).length,
    }))
    .filter(
      ({ detail, shared }) =>
        shared > 0 &&
        detail
          .split(SEPARATOR)
          .slice(1)
          .every((mark) => isTrueOf(mark, cell)),
    )
    .sort((a, b) => b.shared - a.shared)[0]?.detail;
}

/** The details for the cells of one lane, label and speculation, which stay as distinct as they were. */
function detailsOf(twins: Cell[], published: Cell[]): string[] {
  const own = twins.map(({ detail }) => detail);
  const needsMarks = unique(own).length > 1;
  const taken = twins.map(
    (cell) => publishedDetail(cell, published) ?? (needsMarks ? cell.detail : speculationOf(cell)),
  );
  return unique(taken).length < unique(own).length ? own : taken;
}

/**
 * Deep links tell the cells of one label apart by their details. Such a cell keeps its published detail, and a new one
 * has marks only where speculation does not tell it from the others of its lane, as in the published files.
 */
export function withPublishedDetails(cells: Cell[], published: Cell[]): Cell[] {
  const twins = [...groupBy(cells, ({ hw, ckpt, label }) => JSON.stringify([hw, ckpt, label])).values()]
    .filter((alike) => alike.length > 1)
    .flat();
  const details = new Map(
    [...groupBy(twins, (cell) => `${shapeOf(cell)} ${speculationOf(cell)}`).values()].flatMap((group) =>
      detailsOf(group, published).map((detail, index) => [group[index], detail] as const),
    ),
  );
  return cells.map((cell) => ({ ...cell, detail: details.get(cell) ?? cell.detail }));
}
