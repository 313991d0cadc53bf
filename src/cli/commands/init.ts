import { type Command, Option } from "commander";
import { TARGETS } from "../../targets/index.ts";
import { workspaceOf } from "../options.ts";

export function registerInit(program: Command): void {
  program
    .command("init")
    .description("write commented pipeline/ files and a scheduled GitHub Actions workflow; overwrites nothing")
    .addOption(
      new Option("--for <target>", "limit the scope to these docs' lanes").choices(TARGETS.map(({ id }) => id)),
    )
    .option("--fork <owner/name>", "your fork of those docs; adds a job that keeps a pull request open from it")
    .action(async (flags: { for?: string; fork?: string }, command: Command) => {
      const { initWorkspace } = await import("../../job/init.ts");
      const target = TARGETS.find(({ id }) => id === flags.for);
      console.log((await initWorkspace(workspaceOf(command), { target, fork: flags.fork })).join("\n"));
    });
}
