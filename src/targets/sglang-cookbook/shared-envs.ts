import { canonicalJson, groupBy, unique } from "../../model/collections.ts";
import type { Entry, Stored, StoredCell } from "./format.ts";

/** The env that an entry spells out, as text. */
function inlineEnv({ env }: Entry): string | undefined {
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

/** Moves to one table each env that repeats within a lane. Other lanes have no say, so they never rewrite its lines. */
export function shareEnvs(cells: StoredCell[], previous: Stored["envs"]): Pick<Stored, "cells" | "envs"> {
  const lanes = [...groupBy(cells, (cell) => cell.configKey)];
  const repeated = new Map(lanes.map(([key, laneCells]) => [key, repeatedEnvs(laneCells)]));
  const table = tableOf(unique([...repeated.values()].flat()), previous);

  function shared(entry: Entry, lane: string): Entry {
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
