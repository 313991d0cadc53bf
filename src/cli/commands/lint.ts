import type { Command } from "commander";
import { upstreamPull } from "../../model/pull-number.ts";
import { workspaceOf } from "../options.ts";
import { clearProgress, showProgress } from "../progress.ts";

export function registerLint(program: Command): void {
  program
    .command("lint")
    .description("find the changelog, topology and recipe faults of an InferenceX pull request")
    .argument("<pr>", "its number or URL")
    .option("--repo <url|dir>", "InferenceX, as a URL or a local clone")
    .option("--ref <rev>", "the commit of main to compare with (default: its tip)")
    .option("--git-only", "accepted for symmetry with sync: lint never asks a service")
    .option("--json", "print the findings as JSON")
    .action(run);
}

async function run(
  typed: string,
  flags: { repo?: string; ref?: string; json?: boolean },
  command: Command,
): Promise<void> {
  const [{ openContext }, { withPin }, { lintPull }, { lintText }] = await Promise.all([
    import("../../job/context.ts"),
    import("../../lanes/pin.ts"),
    import("../../lint/lint.ts"),
    import("../../lint/text.ts"),
  ]);
  const { pipeline, repo } = await openContext(workspaceOf(command), flags);
  const pr = upstreamPull(typed, pipeline.upstream.repository);
  const pin = { repo, ref: flags.ref, progress: showProgress };
  const lint = await withPin(pin, pipeline, (upstream) => lintPull(upstream, pipeline, pr));
  clearProgress();
  process.stdout.write(flags.json ? `${JSON.stringify(lint, null, 1)}\n` : lintText(lint));
  if (lint.findings.length > 0) process.exitCode = 1;
}
