import type { Command } from "commander";
import { workspaceOf } from "../options.ts";

export function registerInit(program: Command): void {
  program
    .command("init")
    .description("write commented pipeline/ files and a scheduled GitHub Actions workflow; overwrites nothing")
    .action(async (_options, command: Command) => {
      const { initWorkspace } = await import("../../job/init.ts");
      console.log((await initWorkspace(workspaceOf(command))).join("\n"));
    });
}
