import type { Command } from "commander";
import type { ExportOptions } from "../../targets/export.ts";
import { TARGETS } from "../../targets/index.ts";
import type { Target } from "../../targets/target.ts";
import { workspaceOf } from "../options.ts";

function printParagraph(paragraph: string): void {
  if (paragraph) console.log(`${paragraph}\n`);
}

function registerTarget(parent: Command, target: Target): void {
  const command = parent
    .command(target.id)
    .description(target.description)
    .requiredOption("--to <dir>", "the root of the checkout to write into")
    .option("--check", "write nothing, and exit 1 if the checkout is out of date")
    .option("--force", "overwrite what was edited outside this tool");
  for (const { flags, description } of target.options) command.option(flags, description);
  command.action(async (options: ExportOptions) => {
    const { runExport } = await import("../../targets/export.ts");
    process.exitCode = await runExport(workspaceOf(command), target, options, printParagraph);
  });
}

export function registerExport(program: Command): void {
  const parent = program.command("export").description("write the output into a checkout of an engine's docs");
  for (const target of TARGETS) registerTarget(parent, target);
}
