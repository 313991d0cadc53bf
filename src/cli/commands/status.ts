import type { Command } from "commander";
import { type ScopeFlags, scopeChoices, withScopeOptions, workspaceOf } from "../options.ts";
import { clearProgress, showProgress } from "../progress.ts";

export function registerStatus(program: Command): void {
  withScopeOptions(program.command("status"))
    .description("list the open pull requests that change AgentX lanes, and how far the pin is behind main")
    .option("--repo <url|dir>", "InferenceX, as a URL or a local clone")
    .option("--json", "print one JSON object")
    .action(run);
}

async function run(
  { repo, json, ...flags }: ScopeFlags & { repo?: string; json?: boolean },
  command: Command,
): Promise<void> {
  const { readStatus } = await import("../../job/status.ts");
  const { statusText } = await import("../../job/status-text.ts");
  const status = await readStatus(workspaceOf(command), { repo, ...scopeChoices(flags) }, showProgress);
  clearProgress();
  console.log(json ? JSON.stringify(status, null, 2) : statusText(status));
}
