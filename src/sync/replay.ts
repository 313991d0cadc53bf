import { type Upstream, withPin } from "../lanes/pin.ts";
import { renderVersion } from "../lanes/version.ts";
import { UnreachableError } from "../model/errors.ts";
import type { OverlayOutcome } from "../model/outcome.ts";
import { valueIfOk } from "../model/result.ts";
import type { RememberedOverlay, Snapshot } from "../model/snapshot.ts";
import type { SyncOptions, SyncResult } from "../model/sync.ts";
import type { Workspace } from "../model/workspace.ts";
import { toolVersion } from "../sources/installation.ts";
import { readOutputAt } from "../workspace/base.ts";
import { readSnapshot } from "../workspace/snapshots.ts";
import { withWorkspaceLock } from "../workspace/transaction.ts";
import { build } from "./build.ts";
import type { Decisions } from "./decide.ts";
import type { RecordedLane } from "./gather.ts";
import { emptyOutcome } from "./overlay/claims.ts";
import { type Previous, readPrevious } from "./previous.ts";
import { WHOLE_SCOPE } from "./scope.ts";
import type { SyncContext } from "./sync.ts";
import { emit } from "./write.ts";

/** Rebuilds a sync's data from its snapshot and git alone. */
export function replay(
  workspace: Workspace,
  numberOrPath: string,
  options: SyncOptions,
  { pipeline, repo }: SyncContext,
): Promise<SyncResult> {
  return withWorkspaceLock(workspace, async () => {
    const from = readSnapshot(workspace, numberOrPath);
    const previous = readPrevious(workspace);
    const base = options.base === undefined ? undefined : readOutputAt(workspace, options.base);
    const pin = { repo, ref: from.pin, progress: options.progress };
    const lanes = await withPin(pin, pipeline, (upstream) => renderRecords(upstream, from));
    const synced = build(decisionsOf(from, lanes, previous), from.images, pipeline, toolVersion());
    const result = emit(workspace, synced, previous, { base, dryRun: options.dryRun, restoresPin: true });
    return { ...result, warnings: [...result.warnings, ...changesSince(from, synced.snapshot)] };
  });
}

async function renderRecords(upstream: Upstream, { overlays, lanes, sequence }: Snapshot): Promise<RecordedLane[]> {
  // A pull request's commits come with its ref, where a host serves no commit by id.
  await upstream.repository.pullHeads(overlays.map(({ pr }) => pr));
  return Promise.all(
    lanes.map(async (record) => {
      const version = await renderVersion(upstream, record.key, record.points);
      if (version.ok || record.kept) return { record, version: valueIfOk(version) };
      throw new UnreachableError(
        `Snapshot ${sequence} cannot be replayed: ${record.key}: ${version.reason}. Give --repo a clone that holds its commits.`,
      );
    }),
  );
}

function decisionsOf(from: Snapshot, lanes: RecordedLane[], { snapshot: last }: Previous): Decisions {
  // A snapshot of release 0.1.0 lacks some fields. For the last one, `readPrevious` has taken them from the report.
  const stored = last?.sequence === from.sequence && last.pin === from.pin ? { ...last, ...from } : from;
  const { pin, gitOnly, overlays, missingDonors, skipped, unmeasuredPoints = [], findings = [] } = stored;
  return {
    pin,
    gitOnly,
    overlays,
    missingDonors,
    lanes,
    unmeasuredPoints,
    findings,
    skipped: skipped ?? [],
    overlayOutcomes: stored.overlayOutcomes ?? overlays.map(outcomeOf),
    parent: last?.sequence ?? null,
    scope: WHOLE_SCOPE,
    dropped: from.dropped ?? [],
    departures: [],
    remarks: [`This is a replay of snapshot ${from.sequence}${skipped ? "" : ", which does not list skipped lanes"}.`],
  };
}

function outcomeOf({ pr, head, applied, lanes, retired }: RememberedOverlay): OverlayOutcome {
  const refusal = applied ? {} : { refusal: "it was refused in the sync that is replayed" };
  return { ...emptyOutcome(pr, head, "unknown"), applied, changed: lanes, retired, ...refusal };
}

function changesSince(from: Snapshot, now: Snapshot): string[] {
  return [
    ...(from.tool === now.tool ? [] : [`The snapshot is from version ${from.tool}, and this is ${now.tool}.`]),
    ...(from.rules === now.rules ? [] : ["The pipeline rules have changed since the snapshot."]),
  ].map((change) => `${change} The data files may differ from its own.`);
}
