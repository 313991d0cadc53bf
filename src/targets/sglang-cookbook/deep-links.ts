// The component keeps a reader's selection in `ax_*` parameters, and falls back silently when one no longer exists.
import { groupBy, unique } from "../../model/collections.ts";
import { type Cell, type CellPoint, type Cookbook, detailWithoutKey } from "./cookbook.ts";
import { selectionsOf } from "./kv-transform.ts";

interface LinkChange {
  /** The parameters that the affected links share. */
  query: string;
  change: string;
}

function slugOf(text: string): string {
  return text
    .toLowerCase()
    .replace(/\s*\((\d+) nodes?\)/g, "-$1n")
    .replace(/\s*·\s*(p)refill\s+|\s*·\s*(d)ecode\s+/g, "-$1$2-")
    .split(/[^a-z0-9]+/)
    .filter(Boolean)
    .join("-");
}

function checkpointSlug({ ckpt }: Cell): string {
  return ckpt.slice(ckpt.lastIndexOf("/") + 1).toLowerCase();
}

const TIE_BREAKERS: ((cell: Cell, position: number) => string)[] = [
  (cell) => slugOf(detailWithoutKey(cell)),
  (cell) => cell.submitted,
  (_, position) => String(position + 1),
];

/** The `ax_cfg` of each cell. */
export function configSlugs(cells: Cell[]): Map<Cell, string> {
  const slugs = new Map(cells.map((cell) => [cell, slugOf(cell.label)]));
  for (const suffixOf of TIE_BREAKERS) {
    const alike = groupBy(cells, (cell) => JSON.stringify([cell.hw, cell.ckpt, slugs.get(cell)]));
    for (const tied of [...alike.values()].filter((group) => group.length > 1)) {
      for (const [position, cell] of tied.entries()) slugs.set(cell, `${slugs.get(cell)}-${suffixOf(cell, position)}`);
    }
  }
  return slugs;
}

/** The cells with the same `key` as the first that passes the test, or else as the first of all. */
function narrowed(cells: Cell[], test: (cell: Cell) => boolean, key: "hw" | "ckpt" | "id"): Cell[] {
  const chosen = cells.find(test) ?? cells[0];
  return cells.filter((cell) => cell[key] === chosen?.[key]);
}

function openedCell(old: Cell, slug: string | undefined, slugs: Map<Cell, string>): Cell | undefined {
  const onHardware = narrowed([...slugs.keys()], (cell) => cell.hw === old.hw, "hw");
  const ofCheckpoint = narrowed(onHardware, (cell) => checkpointSlug(cell) === checkpointSlug(old), "ckpt");
  return narrowed(ofCheckpoint, (cell) => slugs.get(cell) === slug, "id")[0];
}

/** The cells that stand for the old one now: those of its shape, and of them the most alike. */
function successorsOf(old: Cell, cells: Cell[]): Cell[] {
  const likeness = (cell: Cell): number =>
    4 * Number(cell.configKey === old.configKey) +
    2 * Number(detailWithoutKey(cell) === detailWithoutKey(old)) +
    Number(cell.id === old.id);
  const sameShape = cells.filter(({ hw, ckpt, label }) => hw === old.hw && ckpt === old.ckpt && label === old.label);
  const most = Math.max(...sameShape.map(likeness));
  return sameShape.filter((cell) => likeness(cell) === most);
}

function describe(cell: Cell): string {
  return `${cell.label} (${detailWithoutKey(cell)}; ${cell.configKey})`;
}

function lostOptions(old: Cell, oldPoint: CellPoint, cell: Cell): string[] {
  const concs = oldPoint.concs.join("-");
  const point = cell.points.find((each) => each.concs.join("-") === concs);
  if (!point) return [`ax_c=${concs}`];
  const optionsOf = (...at: [Cell, CellPoint]): string[] =>
    selectionsOf(...at).flatMap(({ router, kv }) => [`ax_router=${router}`, `ax_kv=${kv}`]);
  const offered = optionsOf(cell, point);
  return optionsOf(old, oldPoint).filter((option) => !offered.includes(option));
}

/** The links into `before` that open something else in `after`. */
export function changedLinks(before: Cookbook, after: Cookbook): LinkChange[] {
  const slugs = configSlugs(after.cells);
  return [...configSlugs(before.cells)].flatMap(([old, slug]) => {
    const query = `?${new URLSearchParams({ ax_hw: old.hw, ax_ckpt: checkpointSlug(old), ax_cfg: slug })}`;
    const opened = openedCell(old, slug, slugs);
    if (!opened) return [];
    const successors = successorsOf(old, after.cells);
    if (!successors.includes(opened)) {
      const moved = successors[0] ? ` It has moved to ax_cfg=${slugs.get(successors[0])}.` : "";
      return [{ query, change: `It opened ${describe(old)}, and now opens ${describe(opened)}.${moved}` }];
    }
    const lost = unique(old.points.flatMap((point) => lostOptions(old, point, opened)));
    return lost.length > 0 ? [{ query, change: `With ${lost.join(" or ")}, it now opens the nearest choice.` }] : [];
  });
}
