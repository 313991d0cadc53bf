import { type Command, Option } from "commander";
import type { ScopeChoices, SyncOptions } from "../../model/sync.ts";
import { commaList, type ScopeFlags, scopeChoices, webAddress, withScopeOptions, workspaceOf } from "../options.ts";
import { clearProgress, showProgress } from "../progress.ts";

interface SyncFlags extends Omit<SyncOptions, "overlays" | "dropOverlays" | keyof ScopeChoices>, ScopeFlags {
  overlay?: string[];
  dropOverlay?: string[];
}

const FIXED_BY_A_SNAPSHOT = ["ref", "keepPin", "overlay", "dropOverlay", "discover", "lane", "engine", "vendor"];

export function registerSync(program: Command): void {
  withScopeOptions(program.command("sync"))
    .description("read InferenceX, and write the data files, a snapshot and the report")
    .option("--ref <rev>", "the commit to pin (default: the tip of main)")
    .addOption(new Option("--keep-pin", "reuse the last sync's pin").conflicts("ref"))
    .option("--like <dir>", "take the pin and the overlays from the SGLang cookbook in this checkout")
    .option("--overlay <pr>", "overlay a pull request, now and in later syncs; N@SHA pins it (repeatable)", commaList)
    .option("--drop-overlay <pr>", "stop overlaying a pull request (repeatable)", commaList)
    .option("--discover", "also overlay the open pull requests that carry a sweep label")
    .option("--base <from>", "the folder or git revision that the report compares with")
    .option("--dry-run", "print the report, and write nothing")
    .option("--force", "overwrite attributed data with --git-only, or accept a mass drop of points")
    .addOption(
      new Option("--replay <snapshot>", "rebuild the data files from a snapshot").conflicts(FIXED_BY_A_SNAPSHOT),
    )
    .option("--repo <url|dir>", "InferenceX, as a URL or a local clone")
    .option("--git-only", "ask no service: every lane is unattributed")
    .option("--dashboard-url <url>", "the dashboard's API", webAddress)
    .option("--no-images", "ask no image registry")
    .action(run);
}

async function run({ overlay, dropOverlay, ...flags }: SyncFlags, command: Command): Promise<void> {
  const workspace = workspaceOf(command);
  const options = {
    ...flags,
    overlays: overlay,
    dropOverlays: dropOverlay,
    ...scopeChoices(flags),
    progress: showProgress,
  };
  const [{ syncWorkspace }, { syncSummary }] = await Promise.all([
    import("../../job/sync-workspace.ts"),
    import("../sync-summary.ts"),
  ]);
  const result = await syncWorkspace(workspace, options);
  clearProgress();
  for (const warning of result.warnings) console.error(`warning: ${warning}`);
  process.stdout.write(syncSummary(result, workspace, flags));
  if (result.needsAttention) process.exitCode = 1;
}
