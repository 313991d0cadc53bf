import { pathToFileURL } from "node:url";
import type { Command } from "commander";
import { workspaceOf } from "../options.ts";

export function registerSite(program: Command): void {
  program
    .command("site")
    .description("write a static explorer of the launch commands, with the plot and the diff view")
    .option("--to <dir>", "the folder for index.html (default: site in the output folder)")
    .action(async ({ to }: { to?: string }, command) => {
      const { writeSite } = await import("../../targets/site/write-site.ts");
      console.log(`Open ${pathToFileURL(await writeSite(workspaceOf(command), to))}`);
    });
}
