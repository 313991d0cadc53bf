import { canonicalJson, compareText } from "../../model/collections.ts";
import { LaneError } from "../../model/errors.ts";
import type { Launch } from "../../model/launch.ts";
import type { LaneConfig, LaneInputs } from "../../model/upstream.ts";
import { laneInputs, orLaneError, type RenderedLane } from "../lane-reader.ts";
import type { Upstream } from "../pin.ts";

type Source = Pick<Upstream, "repository" | "reader">;

/** Whether a lane gives the same points, launches and image at two commits. Absent from both counts as the same. */
export async function isSameLane(source: Source, key: string, a: string, b: string): Promise<boolean> {
  if (a === b) return true;
  const [configA, configB] = await Promise.all([configAt(source, a, key), configAt(source, b, key)]);
  if (!configA || !configB) return configA === configB;
  if (configA instanceof LaneError || configB instanceof LaneError) return String(configA) === String(configB);

  const hasSameFiles = async (pick: (inputs: LaneInputs) => string[]): Promise<boolean> =>
    canonicalJson({ ...configA, masterConfig: "" }) === canonicalJson({ ...configB, masterConfig: "" }) &&
    (await blobsOf(source, a, configA, pick)) === (await blobsOf(source, b, configB, pick));
  if (await hasSameFiles(({ own, shared }) => [...own, ...shared])) return true;

  const render = (commit: string): Promise<RenderedLane | LaneError> =>
    orLaneError(() => source.reader.renderLane(commit, key));
  const [laneA, laneB] = await Promise.all([render(a), render(b)]);
  if (laneA instanceof LaneError && laneB instanceof LaneError) return hasSameFiles(({ own }) => own);
  if (laneA instanceof LaneError || laneB instanceof LaneError) return false;
  return meaningOfLane(laneA) === meaningOfLane(laneB);
}

/** What a launch does, without what was removed from it or the order of its flags. */
export function meaningOfLaunch(launch: Launch): string {
  const processes = launch.processes.map(({ removed: _, args, ...rest }) => ({
    ...rest,
    args: args.toSorted(([a], [b]) => compareText(a, b)),
  }));
  return canonicalJson({ ...launch, processes });
}

function meaningOfLane({ config, points }: RenderedLane): string {
  const launches = points.flatMap(({ concs, launch }) => {
    const meaning = meaningOfLaunch(launch);
    return concs.map((conc) => `${conc} ${meaning}`);
  });
  return [config.image.replace("#", "/"), config.checkpoint, config.hardware, ...launches.sort()].join("\n");
}

async function configAt({ reader }: Source, commit: string, key: string): Promise<LaneConfig | LaneError | undefined> {
  const master = await reader.masterAt(commit);
  return master.keys.includes(key) ? orLaneError(() => master.lane(key)) : undefined;
}

async function blobsOf(
  { repository }: Source,
  commit: string,
  config: LaneConfig,
  pick: (inputs: LaneInputs) => string[],
): Promise<string> {
  const tree = await repository.tree(commit);
  return pick(await laneInputs(tree, config))
    .map((path) => tree.blobId(path))
    .sort()
    .join();
}
