// A data file without its compression: every point holds its whole launches.
import { dynamo } from "../../launch/routers/dynamo.ts";
import { sglangRouter } from "../../launch/routers/sglang.ts";
import type { LaunchFile } from "../../model/launch.ts";
import type { CookbookBlock, Prov, Stored, StoredCell } from "./format.ts";

export interface CellLaunch {
  blocks: CookbookBlock[];
  files: LaunchFile[];
}

export interface CellPoint {
  concs: number[];
  item?: number;
  kv: string;
  prov: Prov;
  /** By router, at the measured KV tier. */
  launches: Record<string, CellLaunch>;
}

/** One deployment. */
export interface Cell extends Omit<StoredCell, "prov" | "points" | "routers"> {
  /** By router; every point has a launch for each. */
  install: Record<string, string[]>;
  points: CellPoint[];
}

export interface Cookbook extends Omit<Stored, "checkpoints" | "envs" | "files" | "cells"> {
  cells: Cell[];
}

export const KV_TIERS = ["none", "hicache", "mooncake"];
export const ROUTERS = [sglangRouter.id, dynamo.id];

/** The part of a cell's detail that its deep links are made of. */
export function detailWithoutKey({ detail, configKey }: Cell): string {
  return detail.replace(` · ${configKey}`, "");
}
