import * as z from "zod";
import { lookUp } from "../../model/collections.ts";
import type { LaunchFile } from "../../model/launch.ts";
import { applyDiff, sortedEnv } from "./block-diff.ts";
import type { Cell, CellLaunch, CellPoint, Cookbook } from "./cookbook.ts";
import {
  blockSchema,
  type CookbookBlock,
  FormatError,
  type Patch,
  type Stored,
  type StoredBlock,
  type StoredCell,
  type StoredPoint,
} from "./format.ts";
import { withIds } from "./provenance.ts";

/** The blocks of a cell's first point. */
type FirstBlocks = (cell: number, router: string) => CookbookBlock[];

function found<T>(value: T | undefined, fault: string): T {
  if (value === undefined) throw new FormatError(fault);
  return value;
}

function blockOfEntry(
  entry: StoredBlock,
  parent: CookbookBlock | undefined,
  envs: Stored["envs"],
  place: string,
): CookbookBlock {
  const { ref: _ref, from: _from, drop = [], diff, envRef, ...keys } = entry;
  const inherited = Object.entries(parent ?? {}).filter(([key]) => !drop.includes(key));
  const parsed = blockSchema.safeParse({ ...Object.fromEntries(inherited), ...keys });
  if (!parsed.success) throw new FormatError(`${place} is not a whole block: ${z.prettifyError(parsed.error)}`);
  const block = parent ? applyDiff(parsed.data, diff) : parsed.data;
  if (envRef === undefined) return block;
  return { ...block, env: sortedEnv(found(envs[envRef], `${place} names envs[${envRef}], which does not exist`)) };
}

function firstBlocksOf({ cells, envs }: Stored): FirstBlocks {
  const known = new Map<string, CookbookBlock[] | "under way">();
  return function firstBlocks(index, router): CookbookBlock[] {
    const place = `cells[${index}].routers.${router}`;
    const earlier = known.get(place);
    if (earlier === "under way") throw new FormatError(`${place} inherits from itself`);
    if (earlier) return earlier;
    known.set(place, "under way");
    const cell = found(cells[index], `a block inherits from cells[${index}], which does not exist`);
    const blocks = found(lookUp(cell.routers, router), `${place} does not exist`).blocks.map((entry, position) => {
      const here = `${place}.blocks[${position}]`;
      const ref = entry.ref ?? (entry.from === undefined ? undefined : ([index, cell.submitted, entry.from] as const));
      const parent = ref && found(firstBlocks(ref[0], ref[1])[ref[2]], `${here} inherits from a missing block`);
      return blockOfEntry(entry, parent, envs, here);
    });
    known.set(place, blocks);
    return blocks;
  };
}

function applyPatch(blocks: CookbookBlock[], patch: Patch | null | undefined): CookbookBlock[] {
  if (!patch) return blocks;
  return Array.isArray(patch) ? blocks.map((block, index) => applyDiff(block, patch[index])) : patch.replace;
}

function decodeCell(stored: StoredCell, blocksOf: (router: string) => CookbookBlock[], files: Stored["files"]): Cell {
  const { prov: shared, points, routers, ...fields } = stored;
  found(lookUp(routers, stored.submitted), `cell ${stored.id} lacks its submitted router`);
  const fileOf = (id: string): LaunchFile => found(lookUp(files, id), `cell ${stored.id} names the missing file ${id}`);

  function decodePoint(
    { concs, item, kv, patch = {}, files: fileIds = {}, ...prov }: StoredPoint,
    index: number,
  ): CellPoint {
    found(prov.status ?? shared?.status, `point ${index} of cell ${stored.id} has no status`);
    const launches = Object.entries(routers).map(([router, first]): [string, CellLaunch] => [
      router,
      {
        blocks: applyPatch(blocksOf(router), index === 0 ? null : lookUp(patch, router)),
        files: (lookUp(fileIds, router) ?? first.files).map(fileOf),
      },
    ]);
    return { concs, item, kv, prov: withIds({ ...shared, ...prov }), launches: Object.fromEntries(launches) };
  }

  const install = Object.fromEntries(Object.entries(routers).map(([router, each]) => [router, each.install]));
  return { ...fields, install, points: points.map(decodePoint) };
}

/** Undoes the compression as the component does. Throws a FormatError where the component would fail. */
export function decode(stored: Stored): Cookbook {
  const { checkpoints: _checkpoints, envs: _envs, files, cells, ...fields } = stored;
  const firstBlocks = firstBlocksOf(stored);
  return {
    ...fields,
    cells: cells.map((cell, index) => decodeCell(cell, (router) => firstBlocks(index, router), files)),
  };
}
