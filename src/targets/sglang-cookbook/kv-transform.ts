// The component stores only measured KV tiers, and derives the others by itself. This gives what it would show.
import { hasFlag } from "../../model/args.ts";
import type { Arg } from "../../model/launch.ts";
import { sortedArgs, sortedEnv } from "./block-diff.ts";
import type { Cell, CellPoint, Cookbook } from "./cookbook.ts";
import { type CookbookDialect, LEGACY_LINKER_CONFIG, LINKER_CONFIG } from "./dialect.ts";
import type { CookbookBlock } from "./format.ts";
import { withoutTabNotes } from "./tab-notes.ts";

const TIER_FLAGS = [
  "--enable-hierarchical-cache",
  "--enable-unified-cache-external-linker",
  "--unified-cache-external-linker-backend",
];
const STORE_KINDS = ["mooncake-master", "mooncake-store"];
const STORE_VARIABLES = [
  "MOONCAKE_MASTER",
  "MOONCAKE_TE_META_DATA_SERVER",
  "MOONCAKE_GLOBAL_SEGMENT_SIZE",
  "MOONCAKE_STANDALONE_STORAGE",
];

/** What a tier adds to a worker. */
export type Addition = Pick<CookbookBlock, "args" | "env">;

export const NO_ADDITION: Addition = { args: [], env: {} };

export function withoutTier(worker: CookbookBlock, tier: string, dialect: CookbookDialect): CookbookBlock {
  const isTierFlag = (flag: string): boolean =>
    TIER_FLAGS.includes(flag) || flag.startsWith("--hicache-") || (dialect.knowsLinkerConfig && flag === LINKER_CONFIG);
  const env = Object.entries(worker.env).filter(([name]) => tier !== "mooncake" || !STORE_VARIABLES.includes(name));
  return { ...worker, args: worker.args.filter(([flag]) => !isTierFlag(flag)), env: Object.fromEntries(env) };
}

/** The worker's own values win. */
export function withAddition(worker: CookbookBlock, { args, env }: Addition): CookbookBlock {
  const added = args.filter(([flag]) => !hasFlag(worker.args, flag));
  return { ...worker, args: sortedArgs([...worker.args, ...added]), env: sortedEnv({ ...env, ...worker.env }) };
}

export function withLinkerSpelling(
  block: CookbookBlock,
  cell: Pick<Cell, "legacyLinkerConfig">,
  dialect: CookbookDialect,
): CookbookBlock {
  const isRenamed = dialect.renamesLinkerConfig && !cell.legacyLinkerConfig;
  if (!isRenamed || !hasFlag(block.args, "--enable-unified-cache-external-linker")) return block;
  const args = block.args.map(
    ([flag, ...rest]): Arg => [flag === LEGACY_LINKER_CONFIG ? LINKER_CONFIG : flag, ...rest],
  );
  return { ...block, args: sortedArgs(args) };
}

function additionFor(worker: CookbookBlock, tier: string, cell: Cell, { kvMooncake }: Cookbook): Addition {
  const holdsCache = worker.role !== "decode";
  if (tier === "hicache" && holdsCache) return { args: cell.kv.hicache?.args ?? [], env: {} };
  if (tier !== "mooncake" || !kvMooncake) return NO_ADDITION;
  return holdsCache ? kvMooncake : { args: [], env: kvMooncake.decode_env };
}

export interface Selection {
  cell: Cell;
  point: CellPoint;
  router: string;
  kv: string;
}

/** Every router and tier that a reader can pick for a point. */
export function selectionsOf(cell: Cell, point: CellPoint): Selection[] {
  const tiers = [point.kv, ...cell.kv.available.filter((kv) => kv !== point.kv)];
  return Object.keys(point.launches).flatMap((router) => tiers.map((kv) => ({ cell, point, router, kv })));
}

function derivedBlocks(
  measured: CookbookBlock[],
  selection: Selection,
  cookbook: Cookbook,
  dialect: CookbookDialect,
): CookbookBlock[] {
  const { cell, point, router, kv } = selection;
  const blocks = measured
    .filter(({ kind }) => point.kv !== "mooncake" || !STORE_KINDS.includes(kind))
    .map((block) => {
      if (block.kind !== "worker") return block;
      return withAddition(withoutTier(block, point.kv, dialect), additionFor(block, kv, cell, cookbook));
    });
  const master = kv === "mooncake" ? cookbook.kvMooncake?.master[router] : undefined;
  const firstWorker = blocks.findIndex(({ kind }) => kind === "worker");
  return master ? blocks.toSpliced(firstWorker, 0, master) : blocks;
}

/** The commands of a selection, without our notes, and before the component translates the router. */
export function tierBlocks(selection: Selection, cookbook: Cookbook, dialect: CookbookDialect): CookbookBlock[] {
  const { cell, point, router, kv } = selection;
  const measured = point.launches[router]?.blocks.map(withoutTabNotes) ?? [];
  const blocks = kv === point.kv ? measured : derivedBlocks(measured, selection, cookbook, dialect);
  return blocks.map((block) => withLinkerSpelling(block, cell, dialect));
}
