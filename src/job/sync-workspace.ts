import { UsageError } from "../model/errors.ts";
import type { Pipeline } from "../model/pipeline/index.ts";
import type { Workspace } from "../model/workspace.ts";
import { type Connections, createServices } from "../sources/services.ts";
import { refuseToLoseAttribution } from "../stages/guards.ts";
import { withUpstream } from "../stages/pin.ts";
import { type Previous, previousOf, readPrevious } from "../stages/previous.ts";
import { replay } from "../stages/replay.ts";
import { computeSync, type SyncChoices, type Synced } from "../stages/sync.ts";
import { readOutputAt } from "../workspace/base.ts";
import { readSnapshot } from "../workspace/snapshots.ts";
import { withWorkspaceLock } from "../workspace/transaction.ts";
import { openContext } from "./context.ts";
import { type SyncResult, writeSync } from "./write-sync.ts";

export interface SyncOptions extends SyncChoices, Connections {
  /** The commit to pin; by default the tip of main. */
  ref?: string;
  keepPin?: boolean;
  /** What the report compares with: a folder or a git revision. */
  base?: string;
  /** The number or path of a snapshot to rebuild. */
  replay?: string;
  gitOnly?: boolean;
  dryRun?: boolean;
}

/** Reads everything, computes the result, and writes it once. */
export async function syncWorkspace(workspace: Workspace, given: SyncOptions): Promise<SyncResult> {
  const { pipeline, ...connections } = await openContext(workspace, given);
  const options = { ...given, ...connections };
  return withWorkspaceLock(workspace, async () => {
    const isReplay = options.replay !== undefined;
    const baseline = workspace.example && !isReplay ? await syncBaseline(workspace, pipeline) : undefined;
    const previous = baseline ? previousOf(baseline.snapshot, baseline.output) : readPrevious(workspace);
    const base = options.base === undefined ? undefined : readOutputAt(workspace, options.base);
    const synced = await computeFor(workspace, options, pipeline, previous);
    if (workspace.example) synced.outcome.example = true;
    return writeSync(workspace, synced, { previous, baseline, base, dryRun: options.dryRun, isReplay });
  });
}

async function syncBaseline(workspace: Workspace, pipeline: Pipeline): Promise<Synced> {
  const { exampleBaseline } = await import("../example/connections.ts");
  return computeFor(workspace, exampleBaseline(), pipeline, previousOf());
}

async function computeFor(
  workspace: Workspace,
  options: SyncOptions,
  pipeline: Pipeline,
  previous: Previous,
): Promise<Synced> {
  if (options.replay !== undefined) {
    const snapshot = readSnapshot(workspace, options.replay);
    return withUpstream({ ...options, ref: snapshot.pin }, pipeline, (upstream) =>
      replay(upstream, snapshot, pipeline, previous),
    );
  }
  if (options.keepPin && !previous.snapshot) {
    throw new UsageError(`--keep-pin needs an earlier sync, and ${workspace.snapshotsDir} has none. Sync without it.`);
  }
  if (options.gitOnly && options.discover)
    throw new UsageError("--discover asks GitHub, so it cannot go with --git-only.");
  if (options.gitOnly && !options.force && !options.dryRun && !workspace.example)
    refuseToLoseAttribution(previous, options.lanes ?? []);
  const services = options.gitOnly ? undefined : createServices(pipeline, options);
  const ref = options.keepPin ? previous.snapshot?.pin : options.ref;
  return withUpstream({ ...options, ref }, pipeline, (upstream) =>
    computeSync({ ...options, upstream, services, pipeline, previous }),
  );
}
