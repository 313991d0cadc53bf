import { UsageError } from "../model/errors.ts";
import { parsePullNumber } from "../model/pull-number.ts";
import type { SyncOptions, SyncResult } from "../model/sync.ts";
import type { Workspace } from "../model/workspace.ts";
import { createServices } from "../sources/services.ts";
import { replay } from "../sync/replay.ts";
import { sync } from "../sync/sync.ts";
import { openContext } from "./context.ts";

/** Does what `sync` is asked to: a replay, a sync of the example, or a real one. */
export async function syncWorkspace(workspace: Workspace, options: SyncOptions): Promise<SyncResult> {
  if (options.like !== undefined) {
    const { warnings, ...inputs } = await inputsLike(options.like, options);
    const result = await syncWorkspace(workspace, { ...options, like: undefined, ...inputs });
    return { ...result, warnings: [...warnings, ...result.warnings] };
  }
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

/** A pull request that the user names, to overlay or to drop, is not taken from the published files. */
export async function inputsLike(
  path: string,
  options: SyncOptions,
): Promise<Pick<SyncOptions, "ref" | "overlays"> & { warnings: string[] }> {
  if (options.ref !== undefined || options.keepPin || options.replay !== undefined) {
    throw new UsageError("--like gives the pin, so it cannot go with --ref, --keep-pin or --replay.");
  }
  const { publishedSync } = await import("../targets/sglang-cookbook/published-sync.ts");
  const published = await publishedSync(path);
  const { overlays: own = [], dropOverlays = [] } = options;
  const numberOf = (overlay: number | string): number | undefined =>
    parsePullNumber(String(overlay).replace(/@\w*$/, ""));
  const named = [...own, ...dropOverlays].map(numberOf);
  const overlays = [...own, ...published.overlays.filter((overlay) => !named.includes(numberOf(overlay)))];
  return { ...published, overlays };
}
