import { remember, unique } from "../../model/collections.ts";
import { LaneError } from "../../model/errors.ts";
import type { LaneConfig, LaneInputs, Row, Tree } from "../../model/upstream.ts";
import { acceptanceCodePath, goldenFolders } from "../../upstream/golden.ts";
import { layoutOf } from "../../upstream/layout.ts";
import {
  MOUNTED_FILE,
  mountedFile,
  recipeReference,
  setupScriptFile,
  sharedBlockPath,
} from "../../upstream/recipe/files.ts";
import { runtimeSettingsPath } from "./job-env.ts";

const SETUP_SCRIPT = /\bsetup_script: *\[?["']?([\w./+-]+)/g;

const namesByBlob = new Map<string, Promise<{ scripts: string[]; mounted: string[] }>>();

/** The files that a lane's recipes depend on, from their text alone. */
export async function recipeInputs(tree: Tree, lane: LaneConfig): Promise<LaneInputs> {
  const recipes = unique(lane.rows.flatMap((row) => recipePath(tree, lane, row)));
  const named = await Promise.all(recipes.map((path) => namedFiles(tree, path)));
  return {
    own: unique([...recipes, ...named.flat()]),
    shared: unique([
      `${layoutOf(tree).configDir}/runners.yaml`,
      runtimeSettingsPath(tree),
      acceptanceCodePath(tree),
      ...lane.rows.flatMap((row) => sharedBlockPath(tree, lane, row) ?? []),
      ...goldenFolders(tree).flatMap((folder) => tree.list(folder).filter((path) => path.endsWith(".yaml"))),
    ]),
  };
}

function recipePath(tree: Tree, lane: LaneConfig, row: Row): string[] {
  try {
    return [recipeReference(tree, lane, row).path];
  } catch (error) {
    return nothingIfUnreadable(error);
  }
}

async function namedFiles(tree: Tree, path: string): Promise<string[]> {
  const blob = tree.blobId(path);
  if (!blob) return [];
  try {
    const { scripts, mounted } = await remember(namesByBlob, blob, async () => namesIn(await tree.read(path)));
    return [
      ...scripts.flatMap((name) => setupScriptFile(tree, name) ?? []),
      ...mounted.flatMap((each) => mountedFile(tree, each) ?? []),
    ];
  } catch (error) {
    namesByBlob.delete(blob);
    return nothingIfUnreadable(error);
  }
}

function namesIn(text: string): { scripts: string[]; mounted: string[] } {
  return {
    scripts: Array.from(text.matchAll(SETUP_SCRIPT), ([, name = ""]) => name),
    mounted: text.match(MOUNTED_FILE) ?? [],
  };
}

function nothingIfUnreadable(error: unknown): [] {
  if (error instanceof LaneError) return [];
  throw error;
}
