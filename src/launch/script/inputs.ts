import { posix } from "node:path";
import { remember, unique } from "../../model/collections.ts";
import { LaneError } from "../../model/errors.ts";
import type { LaneConfig, LaneInputs, Tree } from "../../model/upstream.ts";
import { layoutOf } from "../../upstream/layout.ts";
import { JOB_WORKFLOW } from "./workflow.ts";

const FILE_NAME = /(?<![\w.-])[\w.-]{1,100}\.(?:sh|py|patch|diff|jinja|json|ya?ml)\b/g;
const namesByBlob = new Map<string, Promise<Set<string>>>();

/** Follows upstream's naming of scripts, so it may list a file too many, where only the launcher could tell. */
export async function scriptInputs(tree: Tree, lane: LaneConfig): Promise<LaneInputs> {
  try {
    const { root, configDir } = layoutOf(tree);
    const scripts = scriptsOf(tree, root, lane);
    const named = await Promise.all(scripts.map((script) => filesNamedBy(tree, script)));
    const helpers = lane.multinode ? tree.list(`${root}benchmarks/multi_node/amd_utils`) : [];
    const library = `${root}benchmarks/benchmark_lib.sh`;
    const launchers = tree.list(`${root}runners`).filter((path) => path.includes(`/launch_${lane.hardware}`));
    const settings = ["benchmarks", "runners"].map((folder) => `${root}${folder}/runtime_settings.sh`);
    const shared = [library, ...launchers, ...settings, ...helpers, `${configDir}/runners.yaml`, JOB_WORKFLOW];
    return { own: unique([...scripts, ...named.flat()]), shared: shared.filter((path) => tree.blobId(path)) };
  } catch (error) {
    if (error instanceof LaneError) return { own: [], shared: [] };
    throw error;
  }
}

function scriptsOf(tree: Tree, root: string, lane: LaneConfig): string[] {
  const base = `${root}benchmarks/${lane.multinode ? "multi" : "single"}_node`;
  const stem = `${lane.modelPrefix}_${lane.precision}_${lane.hardware}`;
  const found = lane.rows.flatMap((row) => {
    const folders = row.sequence ? [`${base}/fixed_seq_len`, base] : [`${base}/agentic`];
    const suffixes = { mtp: ["_mtp", ""], none: [""] }[row.specDecoding] ?? ["", "_mtp"];
    const names = suffixes.flatMap((suffix) => [`${stem}_${lane.framework}${suffix}.sh`, `${stem}${suffix}.sh`]);
    return (
      folders.flatMap((folder) => names.map((name) => `${folder}/${name}`)).find((path) => tree.blobId(path)) ?? []
    );
  });
  return unique(found);
}

/** The files near a script whose names its code holds: patches, templates and other scripts. */
async function filesNamedBy(tree: Tree, script: string): Promise<string[]> {
  const names = await remember(namesByBlob, tree.blobId(script) ?? "", async () => {
    const text = await tree.read(script).catch((error) => {
      namesByBlob.delete(tree.blobId(script) ?? "");
      if (error instanceof LaneError) return "";
      throw error;
    });
    return new Set(text.replace(/^[ \t]*#.*$/gm, "").match(FILE_NAME));
  });
  const folder = posix.dirname(script);
  const places = [folder, `${folder}/patches`, posix.join(folder, "../chat_templates")];
  return [...names].flatMap((name) => places.map((place) => `${place}/${name}`)).filter((path) => tree.blobId(path));
}
