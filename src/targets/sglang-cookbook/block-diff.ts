import { compareText } from "../../model/collections.ts";
import type { Arg } from "../../model/launch.ts";
import { sameData } from "../../model/same-data.ts";
import type { BlockDiff, CookbookBlock } from "./format.ts";

const LEADING_FLAGS = [
  "--model-path",
  "--served-model-name",
  "--host",
  "--port",
  "--disaggregation-mode",
  "--disaggregation-bootstrap-port",
  "--dist-init-addr",
  "--nnodes",
  "--node-rank",
  "--request-plane",
  "--kv-events-config",
];

function rankOf([flag]: Arg): number {
  const rank = LEADING_FLAGS.indexOf(flag);
  return rank < 0 ? LEADING_FLAGS.length : rank;
}

/** The order in which the component shows a worker's flags. */
export function sortedArgs(args: readonly Arg[]): Arg[] {
  return args.toSorted((a, b) => rankOf(a) - rankOf(b) || compareText(a[0], b[0]));
}

export function sortedEnv(env: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(env).sort(([a], [b]) => compareText(a, b)));
}

export function applyDiff(base: CookbookBlock, diff: BlockDiff | null | undefined): CookbookBlock {
  if (!diff) return base;
  if (diff.block) return diff.block;
  const changes = new Map(Object.entries(diff.args ?? {}));
  const known = new Set(base.args.map(([flag]) => flag));
  const added = [...changes.keys()].filter((flag) => !known.has(flag)).map((flag): Arg => [flag]);
  const args = [...base.args, ...added].flatMap(([flag, ...values]): Arg[] => {
    const change = changes.get(flag);
    return change === null ? [] : [[flag, ...(change ?? values)]];
  });
  const env = Object.entries({ ...base.env, ...diff.env }).filter((each): each is [string, string] => each[1] !== null);
  return { ...base, args: base.kind === "worker" ? sortedArgs(args) : args, env: sortedEnv(Object.fromEntries(env)) };
}

function changesOf<T>(before: Map<string, T>, after: Map<string, T>): Record<string, T | null> | undefined {
  const set = [...after].filter(([name, value]) => !sameData(before.get(name), value));
  const removed = [...before.keys()].filter((name) => !after.has(name)).map((name) => [name, null]);
  return set.length + removed.length > 0 ? Object.fromEntries([...set, ...removed]) : undefined;
}

function valuesByFlag({ args }: CookbookBlock): Map<string, string[]> {
  return new Map(args.map(([flag, ...values]) => [flag, values]));
}

/** The flags and variables that differ, by name. */
export function settingChanges(base: CookbookBlock, block: CookbookBlock): Omit<BlockDiff, "block"> {
  const args = changesOf(valuesByFlag(base), valuesByFlag(block));
  const env = changesOf(new Map(Object.entries(base.env)), new Map(Object.entries(block.env)));
  return { ...(args && { args }), ...(env && { env }) };
}

/** Null for equal blocks. Gives the whole block where a diff by name would lose order, repeated flags or other keys. */
export function diffBlocks(base: CookbookBlock, block: CookbookBlock): BlockDiff | null {
  if (sameData(base, block)) return null;
  const diff = settingChanges(base, block);
  return sameData(applyDiff(base, diff), block) ? diff : { block };
}
