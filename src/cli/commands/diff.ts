import { type Command, Option } from "commander";
import { workspaceOf } from "../options.ts";

export function registerDiff(program: Command): void {
  program
    .command("diff")
    .description("compare two outputs by meaning")
    .argument("<before>", "an output folder or workspace, a git revision, or an SGLang checkout or its .jsx data file")
    .argument("[after]", "the same (default: the workspace's output)")
    .addOption(new Option("--markdown", "print Markdown, as in the report").conflicts("json"))
    .option("--json", "print JSON, as in report.json")
    .option("--submitted", "leave out changes to derived command sets and to provenance")
    .option("--exit-code", "exit with 1 if there is a difference that is not accepted")
    .action(async (before: string, after: string | undefined, options, command) => {
      const { runDiff } = await import("../run-diff.ts");
      const { text, differs } = await runDiff(workspaceOf(command), { before, after }, options);
      process.stdout.write(text);
      if (options.exitCode && differs) process.exitCode = 1;
    });
}
