import { withPin } from "../lanes/pin.ts";
import { UsageError } from "../model/errors.ts";
import type { Pipeline } from "../model/pipeline/index.ts";
import type { SyncOptions, SyncResult } from "../model/sync.ts";
import type { Workspace } from "../model/workspace.ts";
import { toolVersion } from "../sources/installation.ts";
import type { Services } from "../sources/services.ts";
import { readOutputAt } from "../workspace/base.ts";
import { withWorkspaceLock } from "../workspace/transaction.ts";
import { build, type Synced } from "./build.ts";
import { decide } from "./decide.ts";
import { gather, gatherImages } from "./gather.ts";
import { refuseMassDrop } from "./guards.ts";
import { type Previous, readPrevious } from "./previous.ts";
import { emit } from "./write.ts";

/** What a sync works with besides its workspace. */
export interface SyncContext {
  pipeline: Pipeline;
  /** InferenceX, as a URL or a local clone; by default the pipeline's. */
  repo?: string;
  /** Absent in a git-only sync. */
  services?: Services;
}

/** One sync, from reading the last one to writing this one. Only gathering and writing touch the world. */
export function sync(workspace: Workspace, options: SyncOptions, context: SyncContext): Promise<SyncResult> {
  return withWorkspaceLock(workspace, async () => {
    const previous = readPrevious(workspace);
    const base = options.base === undefined ? undefined : readOutputAt(workspace, options.base);
    const synced = await computeSync(options, context, previous);
    return emit(workspace, synced, previous, { base, dryRun: options.dryRun });
  });
}

export function computeSync(options: SyncOptions, context: SyncContext, previous: Previous): Promise<Synced> {
  const { pipeline, repo } = context;
  const ref = options.keepPin ? lastPin(previous) : options.ref;
  return withPin({ repo, ref, progress: options.progress }, pipeline, async (upstream) => {
    const gathered = await gather(upstream, context, options, previous); // overlay, attribute, render and sanitize
    const decisions = decide(gathered); // each lane's fate
    if (!options.force) refuseMassDrop(gathered, decisions, pipeline.upstream.massDropShare);
    const images = await gatherImages(decisions.lanes, context, options, previous);
    return build(decisions, images, pipeline, toolVersion()); // derive the variants, and lay out the pages
  });
}

function lastPin({ snapshot }: Previous): string {
  if (snapshot) return snapshot.pin;
  throw new UsageError("--keep-pin needs an earlier sync, and this workspace has no snapshot. Sync without it.");
}
