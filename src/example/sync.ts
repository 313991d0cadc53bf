import { join } from "node:path";
import type { SyncOptions, SyncResult } from "../model/sync.ts";
import type { Workspace } from "../model/workspace.ts";
import { createServices } from "../sources/services.ts";
import { previousOf } from "../sync/previous.ts";
import { computeSync, type SyncContext } from "../sync/sync.ts";
import { filesFor, writeFiles } from "../sync/write.ts";
import { readOutputAt } from "../workspace/base.ts";
import { listIfPresent } from "../workspace/output-files.ts";
import { snapshotFile } from "../workspace/snapshots.ts";
import { withWorkspaceLock } from "../workspace/transaction.ts";
import { exampleBaseline } from "./connections.ts";

/** A sync of the example always starts from its baseline, which it computes first and stores as the first snapshot. */
export function syncExample(workspace: Workspace, options: SyncOptions, context: SyncContext): Promise<SyncResult> {
  return withWorkspaceLock(workspace, async () => {
    const earlier = exampleBaseline();
    const services = createServices(context.pipeline, earlier);
    const baseline = await computeSync(earlier, { ...context, services }, previousOf());
    const previous = previousOf(baseline.snapshot, baseline.output);
    const synced = await computeSync(options, context, previous);
    const base =
      options.base === undefined
        ? { label: "the previous sync", output: baseline.output }
        : readOutputAt(workspace, options.base);

    const files = filesFor(workspace, synced, previous, base);
    const { name, text } = snapshotFile(baseline.snapshot);
    files.write.set(join(workspace.snapshotsDir, name), text);
    files.remove.push(...listIfPresent(workspace.snapshotsDir).map((each) => join(workspace.snapshotsDir, each)));
    return writeFiles(workspace, files, synced, options);
  });
}
