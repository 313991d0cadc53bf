import { syncWorkspace } from "./job/sync-workspace.ts";
import type { SyncOptions, SyncResult } from "./model/sync.ts";
import { workspaceAt } from "./workspace/folders.ts";

export { launchText, processText } from "./launch/shell-text.ts";
export { type CommandSet, commandSets } from "./model/command-set.ts";
export { CommandError } from "./model/errors.ts";
export type { Arg, Launch, Process } from "./model/launch.ts";
export type { Finding } from "./model/outcome.ts";
export type { Lane, Output, Page, Point, Provenance } from "./model/page.ts";
export type { Change, Diff, LaneDiff, Report } from "./model/report.ts";
export { diffOutputs, isEmptyDiff } from "./report/diff.ts";
export { diffMarkdown } from "./report/diff-markdown.ts";
export { diffText } from "./report/diff-text.ts";
export { readOutput, readReport } from "./workspace/read-output.ts";
export type { SyncOptions, SyncResult };

/** Does what `agentx-mirror sync` does. Where that would exit with 2, 3 or 4, it rejects with a CommandError. */
export async function sync(options: SyncOptions & { workspace?: string; example?: boolean } = {}): Promise<SyncResult> {
  return syncWorkspace(workspaceAt(options.workspace ?? ".", { example: options.example }), options);
}
