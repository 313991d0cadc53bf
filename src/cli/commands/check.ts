import { type Command, Option } from "commander";
import type { CheckOptions } from "../../job/check-workspace.ts";
import { TARGETS } from "../../targets/index.ts";
import { positiveInteger, repeated, webAddress, workspaceOf } from "../options.ts";
import { clearProgress, showProgress } from "../progress.ts";

interface CheckFlags extends Omit<CheckOptions, "lanes" | "logs"> {
  lane?: string[];
  log?: string[];
  json?: boolean;
}

export function registerCheck(program: Command): void {
  program
    .command("check")
    .description("check the commands against registries, engine sources and real runs, and update the report")
    .option("--lane <key>", "check only this lane (repeatable)", repeated)
    .addOption(
      new Option("--changed [target]", "check only the lanes that the sync, or the last export to a target, changed")
        .choices(TARGETS.map(({ id }) => id))
        .conflicts(["lane", "conc", "log"]),
    )
    .option("--conc <n>", "check only the points at this concurrency", positiveInteger)
    .option("--parse-in-image", "also parse the arguments in each image, with Docker")
    .option(
      "--log <file>",
      "a run's sweep log, fingerprint or saved command, to compare one point with (repeatable)",
      repeated,
    )
    .option("--dashboard-url <url>", "the dashboard's API", webAddress)
    .option("--no-images", "ask no image registry")
    .option("--json", "print the results as JSON")
    .action(run);
}

async function run({ lane, log, json, ...flags }: CheckFlags, command: Command): Promise<void> {
  const [{ checkWorkspace, needsReading }, { checkSummary }] = await Promise.all([
    import("../../job/check-workspace.ts"),
    import("../check-summary.ts"),
  ]);
  const checks = await checkWorkspace(workspaceOf(command), {
    ...flags,
    lanes: lane,
    logs: log,
    progress: showProgress,
  });
  clearProgress();
  const findings = checks.flatMap((check) => check.findings);
  const summary = checks.length > 0 ? checkSummary(checks) : "No lane has changed, so nothing was checked.\n";
  process.stdout.write(json ? `${JSON.stringify({ checks, findings }, null, 2)}\n` : summary);
  if (checks.some(needsReading)) process.exitCode = 1;
}
