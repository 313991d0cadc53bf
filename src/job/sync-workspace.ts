import { withUpstream } from "../lanes/upstream.ts";
import { UsageError } from "../model/errors.ts";
import type { Pipeline } from "../model/pipeline/index.ts";
import type { SyncOptions, SyncResult } from "../model/sync.ts";
import type { Workspace } from "../model/workspace.ts";
import { createServices } from "../sources/services.ts";
import { refuseToLoseAttribution } from "../sync/guards.ts";
import { previousOf, readPrevious } from "../sync/previous.ts";
import { replay } from "../sync/replay.ts";
import { computeSync, type Synced } from "../sync/sync.ts";
import { readOutputAt } from "../workspace/base.ts";
import { latestSnapshot, readSnapshot } from "../workspace/snapshots.ts";
import { withWorkspaceLock } from "../workspace/transaction.ts";
import { openContext } from "./context.ts";
import { resultIfUpToDate, stampAsUpToDate } from "./up-to-date.ts";
import { writeSync } from "./write-sync.ts";

/** Reads everything, computes the result, and writes it once. */
export async function syncWorkspace(workspace: Workspace, given: SyncOptions): Promise<SyncResult> {
  const { pipeline, ...connections } = await openContext(workspace, given);
  const options = { ...given, ...connections };
  if (options.gitOnly && options.discover) {
    throw new UsageError("--discover asks GitHub, so it cannot go with --git-only.");
  }
  return withWorkspaceLock(workspace, async () => {
    const from = options.replay === undefined ? undefined : readSnapshot(workspace, options.replay);
    const baseline = workspace.example && !from ? await syncBaseline(pipeline) : undefined;
    const ref = from?.pin ?? (options.keepPin ? lastPin(workspace, baseline) : options.ref);
    const base = options.base === undefined ? undefined : readOutputAt(workspace, options.base);
    const isRepeatable = options.gitOnly && !from && !baseline && !base && !options.dryRun;

    return withUpstream({ ...options, ref }, pipeline, async (upstream) => {
      const question = { workspace, upstream, pipeline, choices: options };
      const known = isRepeatable && (await resultIfUpToDate(question));
      if (known) return known;
      const previous = baseline ? previousOf(baseline.snapshot, baseline.output) : readPrevious(workspace);
      if (options.gitOnly && !from && !baseline && !options.force && !options.dryRun) {
        refuseToLoseAttribution(previous, options.lanes ?? []);
      }
      const services = options.gitOnly ? undefined : createServices(pipeline, options);
      const synced = from
        ? await replay(upstream, from, pipeline, previous)
        : await computeSync({ ...options, upstream, services, pipeline, previous });
      if (workspace.example) synced.outcome.example = true;
      const result = writeSync(workspace, synced, {
        previous,
        baseline,
        base,
        dryRun: options.dryRun,
        isReplay: !!from,
      });
      if (isRepeatable) await stampAsUpToDate(question, synced, result);
      return result;
    });
  });
}

function lastPin(workspace: Workspace, baseline: Synced | undefined): string {
  const snapshot = baseline?.snapshot ?? latestSnapshot(workspace);
  if (snapshot) return snapshot.pin;
  throw new UsageError(`--keep-pin needs an earlier sync, and ${workspace.snapshotsDir} has none. Sync without it.`);
}

async function syncBaseline(pipeline: Pipeline): Promise<Synced> {
  const { exampleBaseline } = await import("../example/connections.ts");
  const options = exampleBaseline();
  const services = createServices(pipeline, options);
  return withUpstream(options, pipeline, (upstream) =>
    computeSync({ ...options, upstream, services, pipeline, previous: previousOf() }),
  );
}
