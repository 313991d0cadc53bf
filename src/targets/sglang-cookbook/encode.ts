import { createHash } from "node:crypto";
import { canonicalJson, compareText, groupBy, unique } from "../../model/collections.ts";
import type { LaunchFile } from "../../model/launch.ts";
import { sameData } from "../../model/same-data.ts";
import { diffBlocks } from "./block-diff.ts";
import type { Cell, CellLaunch, CellPoint, Cookbook } from "./cookbook.ts";
import type { CookbookDialect } from "./dialect.ts";
import type { CookbookBlock, Patch, Prov, Stored, StoredBlock, StoredCell, StoredPoint } from "./format.ts";
import { splitShared, withUrls } from "./provenance.ts";

// The format can also inherit from another cell, by its index. That is never written: one new cell would renumber the rest.

function fileId({ name, content }: LaunchFile): string {
  return `${name}#${createHash("sha1").update(content).digest("hex").slice(0, 8)}`;
}

function shorter<T>(a: T, b: T): T {
  return JSON.stringify(b).length < JSON.stringify(a).length ? b : a;
}

/** A block of the derived router, as it differs from its counterpart under the submitted one. */
function derivedEntry(block: CookbookBlock, submitted: CookbookBlock[]): StoredBlock {
  const from = submitted.findIndex(({ kind, role }) => kind === block.kind && role === block.role);
  const parent = submitted[from];
  if (!parent) return block;
  const { args: _args, env: _env, ...keys } = block;
  const diff = diffBlocks({ ...keys, args: parent.args, env: parent.env }, block);
  if (diff?.block) return block;
  const changed = Object.entries(keys).filter(([key, value]) => !sameData(parent[key], value));
  const drop = Object.keys(parent).filter((key) => !(key in block));
  const entry = { from, ...Object.fromEntries(changed), ...(drop.length > 0 && { drop }), ...(diff && { diff }) };
  return shorter<StoredBlock>(block, entry);
}

function patchOf(first: CookbookBlock[], blocks: CookbookBlock[]): Patch | undefined {
  if (sameData(first, blocks)) return undefined;
  if (first.length !== blocks.length) return { replace: blocks };
  return blocks.map((block, index) => diffBlocks(first[index] ?? block, block));
}

/** The differences by router, leaving out routers that have none. */
function differences<T>(
  first: CellPoint,
  point: CellPoint,
  compare: (first: CellLaunch, launch: CellLaunch) => T | undefined,
): Record<string, T> | undefined {
  const found = Object.entries(point.launches).flatMap(([router, launch]) => {
    const difference = compare(first.launches[router] ?? launch, launch);
    return difference ? [[router, difference]] : [];
  });
  return found.length > 0 ? Object.fromEntries(found) : undefined;
}

function encodePoint(point: CellPoint, first: CellPoint, prov: Prov | undefined): StoredPoint {
  const { concs, item, kv } = point;
  const patch = differences(first, point, (a, b) => patchOf(a.blocks, b.blocks));
  const files = differences(first, point, (a, b) => (sameData(a.files, b.files) ? undefined : b.files.map(fileId)));
  return { concs, item, ...prov, kv, patch, files };
}

function encodeRouters({ submitted, install, points: [first] }: Cell): StoredCell["routers"] {
  const parents = first?.launches[submitted]?.blocks ?? [];
  const routers = Object.entries(first?.launches ?? {}).map(([router, { blocks, files }]) => {
    const entries = router === submitted ? blocks : blocks.map((block) => derivedEntry(block, parents));
    return [router, { install: install[router] ?? [], files: files.map(fileId), blocks: entries }];
  });
  return Object.fromEntries(routers);
}

function encodeCell(cell: Cell, repo: string, dialect: CookbookDialect): StoredCell {
  const { install: _, points, ...fields } = cell;
  const provs = points.map((point) => point.prov);
  const { shared, own } = dialect.provenanceUrls
    ? { shared: undefined, own: provs.map((prov) => withUrls(prov, repo)) }
    : splitShared(provs);
  return {
    ...fields,
    prov: shared,
    points: points.map((point, index) => encodePoint(point, points[0] ?? point, own[index])),
    routers: encodeRouters(cell),
  };
}

function filesOf(cells: Cell[]): Stored["files"] {
  const launches = cells.flatMap((cell) => cell.points.flatMap((point) => Object.values(point.launches)));
  const files = launches.flatMap((launch) => launch.files).map((file) => [fileId(file), file] as const);
  return Object.fromEntries(files.sort(([a], [b]) => compareText(a, b)));
}

/** `previousEnvs` is the table of the file that this one replaces, so that its indexes stay. */
export function encode(cookbook: Cookbook, dialect: CookbookDialect, previousEnvs: Stored["envs"] = []): Stored {
  const { kvMooncake, cells, ...fields } = cookbook;
  const encoded = cells.map((cell) => encodeCell(cell, cookbook.source.repo, dialect));
  const shared = shareEnvs(encoded, previousEnvs);
  const checkpoints = unique(cells.map((cell) => cell.ckpt)).map((id) => ({ id }));
  return { ...fields, checkpoints, envs: shared.envs, kvMooncake, files: filesOf(cells), cells: shared.cells };
}

/** The env that an entry spells out, as text. */
function inlineEnv({ env }: StoredBlock): string | undefined {
  return env && Object.keys(env).length > 0 ? canonicalJson(env) : undefined;
}

function repeatedEnvs(cells: StoredCell[]): string[] {
  const entries = cells.flatMap((cell) => Object.values(cell.routers).flatMap((router) => router.blocks));
  const uses = groupBy(entries, inlineEnv);
  return [...uses].flatMap(([env, users]) => (env && users.length > 1 ? [env] : []));
}

/** An env keeps its index for as long as it is used. A new one takes a free index, and a gap holds `{}`. */
function tableOf(envs: string[], previous: Stored["envs"]): string[] {
  const table = previous.map(canonicalJson).map((env) => (envs.includes(env) ? env : "{}"));
  for (const env of envs.filter((each) => !table.includes(each))) {
    const free = table.indexOf("{}");
    table[free < 0 ? table.length : free] = env;
  }
  return table.slice(0, table.findLastIndex((env) => env !== "{}") + 1);
}

/** Moves repeated envs to a table. Repeats are counted by lane, so one lane never rewrites the lines of another. */
function shareEnvs(cells: StoredCell[], previous: Stored["envs"]): Pick<Stored, "cells" | "envs"> {
  const lanes = [...groupBy(cells, (cell) => cell.configKey)];
  const repeated = new Map(lanes.map(([key, laneCells]) => [key, repeatedEnvs(laneCells)]));
  const table = tableOf(unique([...repeated.values()].flat()), previous);

  function shared(entry: StoredBlock, lane: string): StoredBlock {
    const text = inlineEnv(entry);
    if (!text || !repeated.get(lane)?.includes(text)) return entry;
    const { env: _, ...rest } = entry;
    return { ...rest, envRef: table.indexOf(text) };
  }

  function withShared(cell: StoredCell): StoredCell {
    const routers = Object.entries(cell.routers).map(([name, router]) => [
      name,
      { ...router, blocks: router.blocks.map((entry) => shared(entry, cell.configKey)) },
    ]);
    return { ...cell, routers: Object.fromEntries(routers) };
  }

  return { envs: table.map((env) => JSON.parse(env)), cells: cells.map(withShared) };
}
