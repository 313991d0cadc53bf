import { type Command, Option } from "commander";
import type { Lint } from "../../lint/lint.ts";
import { UsageError } from "../../model/errors.ts";
import { upstreamPull } from "../../model/pull-number.ts";
import { repeated, workspaceOf } from "../options.ts";
import { clearProgress, showProgress } from "../progress.ts";

const FORMATS = {
  text: async (lint: Lint) => (await import("../../lint/text.ts")).lintText(lint),
  json: async (lint: Lint) => `${JSON.stringify(lint, null, 1)}\n`,
  markdown: async (lint: Lint) => (await import("../../lint/markdown.ts")).lintMarkdown(lint),
  github: async (lint: Lint) => (await import("../../lint/annotations.ts")).lintAnnotations(lint),
};

interface LintFlags {
  repo?: string;
  ref?: string;
  local?: string;
  docs?: string[];
  json?: boolean;
  markdown?: boolean;
  format?: keyof typeof FORMATS;
}

export function registerLint(program: Command): void {
  program
    .command("lint")
    .description("find what InferenceX's reviewers would send a pull request or a working copy back for")
    .argument("[pr]", "its number or URL; optional with --local")
    .option("--local <dir>", "check this working copy of InferenceX, with its uncommitted edits")
    .option("--repo <url|dir>", "InferenceX, as a URL or a local clone")
    .option("--ref <rev>", "the commit of main to compare with (default: its tip)")
    .option(
      "--docs <dir>",
      "a checkout of SGLang or of the vLLM recipes, which must show the commands (repeatable)",
      repeated,
    )
    .option("--git-only", "accepted for symmetry with sync: lint never asks a service")
    .addOption(new Option("--json", "print the findings as JSON").conflicts(["markdown", "format"]))
    .addOption(new Option("--markdown", "print the review checklist, with evidence").conflicts("format"))
    .addOption(new Option("--format <name>", "github prints annotations for a workflow").choices(Object.keys(FORMATS)))
    .action(run);
}

async function run(typed: string | undefined, flags: LintFlags, command: Command): Promise<void> {
  const lint = await lintFor(typed, flags, command);
  clearProgress();
  process.stdout.write(
    await FORMATS[flags.json ? "json" : flags.markdown ? "markdown" : (flags.format ?? "text")](lint),
  );
  if (lint.findings.length > 0) process.exitCode = 1;
}

async function lintFor(typed: string | undefined, flags: LintFlags, command: Command): Promise<Lint> {
  const [{ openContext }, { withPin }, { lintPull, lintWorkingCopy }, { openDocs }, { withWorkingCopy }] =
    await Promise.all([
      import("../../job/context.ts"),
      import("../../lanes/pin.ts"),
      import("../../lint/lint.ts"),
      import("../../lint/docs.ts"),
      import("../../sources/working-copy.ts"),
    ]);
  const { pipeline, repo } = await openContext(workspaceOf(command), flags);
  const [local, docs] = [flags.local, flags.docs?.map(openDocs)];
  const pr = typed === undefined ? undefined : upstreamPull(typed, pipeline.upstream.repository);
  const pin = { repo, ref: flags.ref, progress: showProgress };
  if (local !== undefined) {
    const ref = flags.repo ? await withPin(pin, pipeline, async (upstream) => upstream.pin) : flags.ref;
    const main = { branch: pipeline.upstream.branch, ref };
    return withWorkingCopy(local, main, (copy) => lintWorkingCopy(copy, pipeline, { pr, docs }));
  }
  if (pr === undefined) throw new UsageError("Give the number or URL of a pull request, or --local DIR.");
  return withPin(pin, pipeline, (upstream) => lintPull(upstream, pipeline, pr, { docs }));
}
