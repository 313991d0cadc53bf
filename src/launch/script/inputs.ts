// The files that a script lane may read, told from names alone. A file too many only costs a render, while one too few
// would let an edit go unnoticed.

import { posix } from "node:path";
import { remember, unique } from "../../model/collections.ts";
import { LaneError } from "../../model/errors.ts";
import { attempt, valueIfOk } from "../../model/result.ts";
import type { LaneConfig, LaneInputs, Row, Tree } from "../../model/upstream.ts";
import { layoutOf } from "../../upstream/layout.ts";
import { launcherOf, readCluster } from "../../upstream/runners.ts";
import { JOB_WORKFLOW, SWEEP_WORKFLOW } from "./workflow.ts";

const FILE_PATH = /(?<![\w./-])[\w./-]{1,200}\.(?:sh|py|patch|diff|jinja|json|ya?ml)\b/g;
const FROM_ROOT = /\b(?:benchmarks|runners|utils)\/.*/;

const pathsByScript = new Map<string, Promise<string[]>>();

export function libraryPath(tree: Tree): string {
  return `${layoutOf(tree).root}benchmarks/benchmark_lib.sh`;
}

/** Each row's likeliest script is the lane's own. The others that a launcher could pick count as shared. */
export async function scriptInputs(tree: Tree, lane: LaneConfig): Promise<LaneInputs> {
  return valueIfOk(await attempt(() => listInputs(tree, lane))) ?? { own: [], shared: [] };
}

async function listInputs(tree: Tree, lane: LaneConfig): Promise<LaneInputs> {
  const { root, configDir } = layoutOf(tree);
  const candidates = lane.rows.map((row) => scriptsOf(tree, lane, row));
  const harness = await withSourced(tree, [libraryPath(tree), ...(await launchersOf(tree, lane)), ...settingsOf(tree)]);
  const common = [...harness, `${configDir}/runners.yaml`, JOB_WORKFLOW, SWEEP_WORKFLOW];
  const likeliest = candidates.flatMap((scripts) => scripts.slice(0, 1));
  const own = await withNamed(tree, likeliest, (path) => !common.includes(path));
  const others = await withNamed(tree, candidates.flat(), (path) => !common.includes(path));
  const helpers = lane.multinode ? tree.list(`${root}benchmarks/multi_node/amd_utils`) : [];
  const shared = unique([...common, ...helpers, ...others]);
  return { own, shared: shared.filter((path) => tree.blobId(path) && !own.includes(path)) };
}

/** The shell files that can act on a launch other than through what the launcher hands to the script. */
export function filesBesideLauncher(tree: Tree, lane: LaneConfig): Promise<string[]> {
  const scripts = lane.rows.flatMap((row) => scriptsOf(tree, lane, row));
  return withSourced(tree, [libraryPath(tree), ...settingsOf(tree), ...scripts]);
}

function settingsOf(tree: Tree): string[] {
  return ["benchmarks", "runners"].map((folder) => `${layoutOf(tree).root}${folder}/runtime_settings.sh`);
}

function scriptsOf(tree: Tree, lane: LaneConfig, row: Row): string[] {
  const base = `${layoutOf(tree).root}benchmarks/${lane.multinode ? "multi" : "single"}_node`;
  const stem = `${lane.modelPrefix}_${lane.precision}_${lane.hardware}`;
  const folders = row.sequence ? [`${base}/fixed_seq_len`, base] : [`${base}/agentic`];
  const suffixes = { mtp: ["_mtp", ""], none: [""] }[row.specDecoding] ?? ["", "_mtp"];
  const names = suffixes.flatMap((suffix) => [`${stem}_${lane.framework}${suffix}.sh`, `${stem}${suffix}.sh`]);
  return folders.flatMap((folder) => names.map((name) => `${folder}/${name}`)).filter((path) => tree.blobId(path));
}

async function launchersOf(tree: Tree, lane: LaneConfig): Promise<string[]> {
  const { root } = layoutOf(tree);
  const { runnerNames } = await readCluster(tree, lane);
  return [
    ...tree.list(`${root}runners`).filter((path) => path.includes(`/launch_${lane.hardware}`)),
    ...runnerNames.map((name) => root + launcherOf(name)),
  ];
}

/** The harness also names its Python tools and the multi-node scripts, which no single-node launch depends on. */
function withSourced(tree: Tree, scripts: string[]): Promise<string[]> {
  return withNamed(tree, scripts, (path) => path.endsWith(".sh") && !path.includes("/multi_node/"));
}

/** The scripts, the files that they name, and so on through every script among those. */
async function withNamed(tree: Tree, scripts: string[], isWanted: (path: string) => boolean): Promise<string[]> {
  const found = new Set(scripts);
  for (const path of found) {
    if (!path.endsWith(".sh")) continue;
    for (const named of await pathsNamedBy(tree, path)) if (isWanted(named) && tree.blobId(named)) found.add(named);
  }
  return [...found];
}

/** Where the files that a script names could be. Most of these paths do not exist. */
async function pathsNamedBy(tree: Tree, script: string): Promise<string[]> {
  const blob = tree.blobId(script);
  if (!blob) return [];
  const key = `${blob} ${script}`;
  return remember(pathsByScript, key, async () => {
    const text = await tree.read(script).catch((error) => {
      pathsByScript.delete(key);
      if (error instanceof LaneError) return "";
      throw error;
    });
    const written = text.replace(/^[ \t]*#.*$/gm, "").match(FILE_PATH) ?? [];
    return unique(written.flatMap((path) => placesOf(path, posix.dirname(script), layoutOf(tree).root)));
  });
}

/** A path may start with a variable, so its name is also looked for near the script. */
function placesOf(path: string, folder: string, root: string): string[] {
  const fromRoot = FROM_ROOT.exec(path)?.[0];
  return [
    ...[path, path.replace(/^[^/]*\//, "")].map((below) => posix.join(folder, below)),
    ...[".", "patches", "../chat_templates"].map((place) => posix.join(folder, place, posix.basename(path))),
    ...(fromRoot ? [root + fromRoot] : []),
  ];
}
