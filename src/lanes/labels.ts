import type { Engine, Speculation } from "../launch/engine.ts";
import { workersOf } from "../model/args.ts";
import type { RawLaunch } from "../model/launch.ts";
import type { Pipeline } from "../model/pipeline/index.ts";
import { attempt, type Result, success } from "../model/result.ts";
import type { LaneConfig, RawPoint, Tree } from "../model/upstream.ts";
import { goldenLength } from "../upstream/golden.ts";

/** What upstream says of a point, to hold its launch to. */
export interface PointLabels {
  kvOffloading: string;
  kvBackend?: string;
  /** Absent where the point is not AgentX or does not draft. Its value is absent where upstream exempts the point. */
  goldenAcceptance?: Result<number | undefined>;
}

/** The speculation of the workers that generate. */
export function draftOf(launch: RawLaunch, engine: Engine): Speculation | undefined {
  const worker = workersOf(launch).find(({ role }) => role !== "prefill");
  return worker && engine.speculation(worker, launch.files);
}

/** Takes the launch before it is sanitized, since the settings that force acceptance also choose the curve. */
export async function labelsOf(
  tree: Tree,
  lane: LaneConfig,
  { row: index, launch }: RawPoint,
  engine: Engine,
  { acceptance }: Pipeline,
): Promise<PointLabels> {
  const row = lane.rows.find((each) => each.index === index);
  const labels = { kvOffloading: row?.kvOffloading ?? "none", kvBackend: row?.kvBackend?.name };
  const draft = draftOf(launch, engine);
  if (!draft || !row || row.sequence) return labels;
  const isLookedUp = launch.syntheticAcceptance !== undefined && !row.settings.SYNTHETIC_ACCEPTANCE_LENGTH;
  const goldenAcceptance = isLookedUp
    ? success(launch.syntheticAcceptance)
    : await attempt(() => goldenLength(tree, lane.modelPrefix, draft, acceptance));
  return { ...labels, goldenAcceptance };
}
