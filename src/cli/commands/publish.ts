import { Argument, type Command } from "commander";
import type { PublishOptions } from "../../job/publish.ts";
import { TARGETS } from "../../targets/index.ts";
import { workspaceOf } from "../options.ts";

export function registerPublish(program: Command): void {
  const target = new Argument("[target]", "an export to publish instead of the workspace");
  program
    .command("publish")
    .description("push the output to a standing branch, and open or update its pull request")
    .addArgument(target.choices(TARGETS.map(({ id }) => id)))
    .option("--to <dir>", "the checkout that the target was exported to")
    .option("--remote <name|url>", "where the branch is pushed (default: origin)")
    .option("--repository <owner/name>", "where the pull request is opened (default: the remote's repository)")
    .option("--branch <name>", "the standing branch (default: agentx-mirror/sync, or agentx-mirror/<target>)")
    .option("--base <branch>", "the branch to merge into (default: the repository's default branch)")
    .option("--dry-run", "show what would be done, and change nothing")
    .action(async (target: string | undefined, options: PublishOptions, command: Command) => {
      const { publish } = await import("../../job/publish.ts");
      await publish(workspaceOf(command), { ...options, target }, console.log);
    });
}
