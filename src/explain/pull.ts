import { requirePullHead, type Upstream } from "../lanes/pin.ts";
import { compareThreeWay } from "../lanes/three-way.ts";
import { originAt, renderWholeLane } from "../lanes/version.ts";
import { commandSetsOfPoint } from "../model/command-set.ts";
import { LaneError, UsageError } from "../model/errors.ts";
import { allLanes } from "../model/lanes.ts";
import type { Lane, Output } from "../model/page.ts";
import { attempt, success } from "../model/result.ts";
import type { Subject } from "./explain.ts";

/** The submitted launches of a pull request: as the last sync has them at this head, or else straight from git. */
export async function subjectsOfPull(
  upstream: Upstream,
  pr: number,
  synced?: { output: Output; head?: string },
): Promise<Subject[]> {
  const head = await requirePullHead(upstream.repository, pr);
  const current = synced?.head === head ? allLanes(synced.output) : [];
  const overlaid = current.filter(({ overlay, held }) => overlay === pr && !held);
  const lanes = overlaid.length > 0 ? success(overlaid) : await attempt(() => lanesAtHead(upstream, pr, head));
  if (!lanes.ok) {
    throw new UsageError(
      `Pull request ${pr} cannot be explained: ${lanes.reason}. \`agentx-mirror lint ${pr}\` may say more.`,
    );
  }
  if (lanes.value.length === 0)
    throw new UsageError(`Pull request ${pr} adds or changes no AgentX lane, so it has no commands to explain.`);
  return lanes.value.flatMap((lane) =>
    lane.points.flatMap((point) =>
      commandSetsOfPoint({ id: lane.modelPrefix }, lane, { ...point, variants: [] }).map((set) => ({
        set,
        submitted: point.launch,
      })),
    ),
  );
}

async function lanesAtHead(upstream: Upstream, pr: number, head: string): Promise<Lane[]> {
  const { added, changed, stale, alreadyOnMain } = await compareThreeWay(upstream, head);
  const master = await upstream.reader.masterAt(head);
  const keys = [added, changed, stale, alreadyOnMain].flat().filter((key) => master.keys.includes(key));
  return Promise.all(
    keys.sort().map(async (key) => {
      const rendered = await renderWholeLane(upstream, key, "in-progress", { ...originAt(head), pr });
      if (!rendered.ok) throw new LaneError(`${key}: ${rendered.reason}`);
      return rendered.value.lane;
    }),
  );
}
