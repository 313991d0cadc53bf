import type { Command } from "commander";

export function registerSync(program: Command): void {
  program.command("sync");
}
