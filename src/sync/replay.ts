import { offlineChecks } from "../checks/index.ts";
import { orLaneError } from "../lanes/reader.ts";
import { summarizeSanitizing } from "../lanes/sanitize/summary.ts";
import type { Upstream } from "../lanes/upstream.ts";
import { LaneError, UnreachableError } from "../model/errors.ts";
import type { OverlayOutcome } from "../model/outcome.ts";
import type { Pipeline } from "../model/pipeline/index.ts";
import type { RememberedOverlay, Snapshot } from "../model/snapshot.ts";
import { assemble, renderPlans } from "./assemble.ts";
import { emptyOutcome } from "./overlay/claims.ts";
import type { Previous } from "./previous.ts";
import { type Synced, stampAfter } from "./sync.ts";

/** Rebuilds a sync's data from its snapshot and git alone. */
export async function replay(
  upstream: Upstream,
  from: Snapshot,
  pipeline: Pipeline,
  previous: Previous,
): Promise<Synced> {
  // A pull request's commits come with its ref, where a host serves no commit by id.
  await upstream.repository.pullHeads(from.overlays.map(({ pr }) => pr));
  const planned = await orLaneError(() => renderPlans(upstream, from.lanes));
  if (planned instanceof LaneError) {
    throw new UnreachableError(
      `Snapshot ${from.sequence} cannot be replayed: ${planned.message}. Give --repo a clone that holds its commits.`,
    );
  }
  const { output } = assemble(planned, from, pipeline);
  const { newSettings, findings, rulesUsed } = summarizeSanitizing(planned);
  const stamp = stampAfter(previous, pipeline);
  return {
    output,
    snapshot: { ...from, ...stamp },
    outcome: {
      gitOnly: from.gitOnly,
      overlays: from.overlays.map(outcomeOf),
      skipped: [],
      unmeasuredPoints: [],
      newSettings,
      findings,
      checks: offlineChecks({ output, pipeline, rulesUsed }),
      remarks: [`This is a replay of snapshot ${from.sequence}, which does not list skipped lanes.`],
    },
    warnings: [
      ...(from.tool === stamp.tool ? [] : [`The snapshot is from version ${from.tool}, and this is ${stamp.tool}.`]),
      ...(from.rules === stamp.rules ? [] : ["The pipeline rules have changed since the snapshot."]),
    ].map((change) => `${change} The data files may differ from its own.`),
  };
}

function outcomeOf({ pr, head, applied, lanes, retired }: RememberedOverlay): OverlayOutcome {
  const refusal = applied ? {} : { refusal: "it was refused in the sync that is replayed" };
  return { ...emptyOutcome(pr, head, "unknown"), applied, changed: lanes, retired, ...refusal };
}
