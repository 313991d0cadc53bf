import { JOB_WORKFLOW, readWorkflow, SWEEP_WORKFLOW } from "../launch/script/workflow.ts";
import { ascending, canonicalJson, compareText, unique } from "../model/collections.ts";
import { dockerImage } from "../model/image-name.ts";
import type { Launch } from "../model/launch.ts";
import { attempt, type Result } from "../model/result.ts";
import { sameData } from "../model/same-data.ts";
import type { LaneConfig, Tree } from "../model/upstream.ts";
import { readCluster } from "../upstream/runners.ts";
import type { Upstream } from "./pin.ts";
import { laneInputs, type RenderedLane } from "./reader.ts";

type LaneSource = Pick<Upstream, "repository" | "reader">;

interface LaneFiles {
  tree: Tree;
  config: LaneConfig;
  paths: string[];
}

/** Whether a lane has the same key and files at two commits: all that it reads, or only its own. */
export async function hasSameInputs(
  source: LaneSource,
  key: string,
  a: string,
  b: string,
  files: "all" | "own",
): Promise<boolean> {
  if (a === b) return true;
  const [configA, configB] = await Promise.all([configAt(source, a, key), configAt(source, b, key)]);
  if (!configA || !configB) return configA === configB;
  if (!configA.ok || !configB.ok) return sameData(configA, configB);
  if (
    configA.value !== configB.value &&
    !sameData({ ...configA.value, masterConfig: "" }, { ...configB.value, masterConfig: "" })
  )
    return false;
  const [atA, atB] = await Promise.all([
    inputsAt(source, a, configA.value, files),
    inputsAt(source, b, configB.value, files),
  ]);
  const differing = await differingFiles(atA, atB);
  return (
    differing.length === 0 || (files === "all" && (await source.reader.isUnaffected(configA.value, a, b, differing)))
  );
}

/** Whether a lane gives the same points, launches and image at two commits. Absent from both counts as the same. */
export async function isSameLane(source: LaneSource, key: string, a: string, b: string): Promise<boolean> {
  if (await hasSameInputs(source, key, a, b, "all")) return true;
  const [configA, configB] = await Promise.all([configAt(source, a, key), configAt(source, b, key)]);
  if (!configA || !configB) return false;
  if (configA.ok && configB.ok && outlineOfLane(configA.value) !== outlineOfLane(configB.value)) return false;
  const render = (commit: string): Promise<Result<RenderedLane>> =>
    attempt(() => source.reader.renderLane(commit, key));
  const [laneA, laneB] = await Promise.all([render(a), render(b)]);
  if (!laneA.ok && !laneB.ok) return hasSameInputs(source, key, a, b, "own");
  if (!laneA.ok || !laneB.ok) return false;
  return meaningOfLane(laneA.value) === meaningOfLane(laneB.value);
}

/** What a point runs and on what, without what was removed from its launch or the order of its flags. */
export function meaningOfPoint({ image, checkpoint, hardware }: LaneConfig, launch: Launch): string {
  const processes = launch.processes.map(({ removed: _, args, ...rest }) => ({
    ...rest,
    args: args.toSorted(([a], [b]) => compareText(a, b)),
  }));
  return canonicalJson([dockerImage(image), checkpoint, hardware, { ...launch, processes }]);
}

/** The part of a lane's meaning that needs no render. */
function outlineOfLane({ image, checkpoint, hardware, rows }: LaneConfig): string {
  return String([dockerImage(image), checkpoint, hardware, ascending(rows.flatMap(({ concs }) => concs))]);
}

function meaningOfLane({ config, points }: RenderedLane): string {
  const launches = points.flatMap(({ concs, launch }) => {
    const meaning = meaningOfPoint(config, launch);
    return concs.map((conc) => `${conc} ${meaning}`);
  });
  return launches.sort().join("\n");
}

async function configAt({ reader }: LaneSource, commit: string, key: string): Promise<Result<LaneConfig> | undefined> {
  const master = await reader.masterAt(commit);
  return master.keys.includes(key) ? attempt(() => master.lane(key)) : undefined;
}

async function inputsAt(
  { repository }: LaneSource,
  commit: string,
  config: LaneConfig,
  files: "all" | "own",
): Promise<LaneFiles> {
  const tree = await repository.tree(commit);
  const { own, shared } = await laneInputs(tree, config);
  return { tree, config, paths: files === "own" ? own : [...own, ...shared] };
}

/** The files of either side whose content the other lacks. A file that has only moved is no difference. */
async function differingFiles(a: LaneFiles, b: LaneFiles): Promise<string[]> {
  const blobsOf = ({ tree, paths }: LaneFiles): (string | undefined)[] => paths.map((path) => tree.blobId(path));
  const [blobsA, blobsB] = [blobsOf(a), blobsOf(b)];
  if (sameData(blobsA, blobsB)) return [];
  // Two files that swap their contents have not merely moved.
  const swapped = a.paths.filter(
    (path, index) => b.paths.includes(path) && b.tree.blobId(path) !== blobsA[index] && blobsB.includes(blobsA[index]),
  );
  const contentsOf = (side: LaneFiles, own: typeof blobsA, others: typeof blobsA): Promise<[string, string][]> =>
    Promise.all(side.paths.flatMap((path, index) => (others.includes(own[index]) ? [] : contentOf(side, path))));
  const [inA, inB] = await Promise.all([contentsOf(a, blobsA, blobsB), contentsOf(b, blobsB, blobsA)]);
  const lacking = (own: typeof inA, others: typeof inA): string[] =>
    own.filter(([, content]) => !others.some(([, other]) => other === content)).map(([path]) => path);
  return unique([...swapped, ...lacking(inA, inB), ...lacking(inB, inA)]);
}

/** Most edits to the runner table and the workflows concern other lanes, and are not worth two renders of this one. */
async function contentOf({ tree, config }: LaneFiles, path: string): Promise<[path: string, content: string]> {
  const content = await attempt<unknown>(() => {
    if (path === JOB_WORKFLOW || path === SWEEP_WORKFLOW) return readWorkflow(tree);
    return path.endsWith("/runners.yaml") ? readCluster(tree, config) : tree.blobId(path);
  });
  return [path, canonicalJson((content.ok ? content.value : tree.blobId(path)) ?? null)];
}
