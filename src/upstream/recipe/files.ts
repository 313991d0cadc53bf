import { posix } from "node:path";
import { SubmissionError } from "../../model/errors.ts";
import type { LaneConfig, Row, Tree } from "../../model/upstream.ts";
import { layoutOf } from "../layout.ts";

const MULTI_NODE = "benchmarks/multi_node/srt-slurm-recipes";
const SINGLE_NODE = "benchmarks/single_node/srt-slurm-recipes";

export interface RecipeReference {
  /** From the repository's root. The file may not exist. */
  path: string;
  selector?: string;
}

export function usesRecipe(lane: LaneConfig, row: Row): boolean {
  return row.recipe !== undefined || (lane.multinode && row.settings.CONFIG_FILE !== undefined);
}

export function recipeReference(tree: Tree, lane: LaneConfig, row: Row): RecipeReference {
  const written = row.recipe ?? row.settings.CONFIG_FILE ?? "";
  const [file = "", ...selector] = written.split(":");
  const path = insideTree(tree, pathBelowRoot(lane, row, file));
  if (!path || posix.isAbsolute(file)) throw new SubmissionError(`the recipe path ${written} leaves the repository`);
  return { path, selector: selector.join(":") || undefined };
}

function pathBelowRoot({ recipeDir, multinode }: LaneConfig, row: Row, file: string): string {
  // The launcher copies the recipes into an srt-slurm checkout, as `recipes/`.
  if (row.recipe === undefined) return file.replace(/^recipes\//, `${MULTI_NODE}/`);
  return recipeDir === undefined ? file : `${multinode ? MULTI_NODE : SINGLE_NODE}/${recipeDir}/${file}`;
}

function insideTree(tree: Tree, pathBelowRoot: string): string | undefined {
  const path = posix.normalize(`${layoutOf(tree).root}${pathBelowRoot}`);
  return path.split("/")[0] === ".." ? undefined : path;
}

/** The block that the binder merges under a fragment. */
export function sharedBlockPath(tree: Tree, lane: LaneConfig, row: Row): string | undefined {
  if (lane.recipeDir === undefined) return undefined;
  const scenario = row.sequence ? "fixed-sequence" : "agentic";
  return [`${scenario}-${lane.multinode ? "multi" : "single"}`, scenario]
    .map((name) => `${layoutOf(tree).configDir}/srt-recipes/${name}.yaml`)
    .find((path) => tree.blobId(path));
}

/** Paths that a container sees in the two folders which the launcher mounts from git. */
export const MOUNTED_FILE =
  /(?<![\w.$/-])\/(?:configs|infmax-workspace)\/[\w./+-]{1,300}\.[A-Za-z]\w{0,9}(?![\w./+-])/g;

/** The file of this repository behind a mounted path. Those of srt-slurm itself are not here. */
export function mountedFile(tree: Tree, containerPath: string): string | undefined {
  const below = containerPath.replace(/^\/configs\//, `${MULTI_NODE}/configs/`).replace(/^\/infmax-workspace\//, "");
  const path = insideTree(tree, below);
  return path && tree.blobId(path) ? path : undefined;
}

export function setupScriptFile(tree: Tree, name: string): string | undefined {
  return mountedFile(tree, `/configs/${name}`) ?? mountedFile(tree, `/configs/patches/${name}`);
}
