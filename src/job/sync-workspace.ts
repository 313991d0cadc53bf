import { UsageError } from "../model/errors.ts";
import type { SyncOptions, SyncResult } from "../model/sync.ts";
import type { Workspace } from "../model/workspace.ts";
import { createServices } from "../sources/services.ts";
import { replay } from "../sync/replay.ts";
import { sync } from "../sync/sync.ts";
import { openContext } from "./context.ts";

/** Does what `sync` is asked to: a replay, a sync of the example, or a real one. */
export async function syncWorkspace(workspace: Workspace, options: SyncOptions): Promise<SyncResult> {
  const { pipeline, ...connections } = await openContext(workspace, options);
  if (options.gitOnly && options.discover) {
    throw new UsageError("--discover asks GitHub, so it cannot go with --git-only.");
  }
  const services = options.gitOnly ? undefined : createServices(pipeline, connections);
  const context = { pipeline, repo: connections.repo, services };
  if (options.replay !== undefined) return replay(workspace, options.replay, options, context);
  if (!workspace.example) return sync(workspace, options, context);
  const { syncExample } = await import("../example/sync.ts");
  return syncExample(workspace, options, context);
}
