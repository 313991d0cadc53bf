import { type Command, Option } from "commander";
import { positiveInteger, workspaceOf } from "../options.ts";

export function registerExplain(program: Command): void {
  program
    .command("explain")
    .description("say where each setting of a launch came from, and why each removed one went")
    .option("--lane <key>", "the lane")
    .option("--conc <n>", "the point that serves this concurrency", positiveInteger)
    .option("--deployment <label|number>", "only this deployment")
    .option("--kv <tier>", "a derived KV tier (default: the submitted one)")
    .option("--router <name>", "a derived router (default: the submitted one)")
    .option("--flag <name>", "only this flag or variable")
    .addOption(new Option("--overlay <pr>", "every point of a pull request").conflicts(["kv", "router", "deployment"]))
    .option("--markdown", "print the commands and exclusions, as evidence for InferenceX's sign-off")
    .addOption(new Option("--json", "print the same as JSON").conflicts("markdown"))
    .option("--repo <url|dir>", "InferenceX, as a URL or a local clone")
    .option("--ref <rev>", "the commit of main that --overlay is compared with (default: its tip)")
    .option("--git-only", "accepted for symmetry with sync: explain never asks a service")
    .action(async (flags, command) => {
      const { explain } = await import("../explain.ts");
      process.stdout.write(await explain(workspaceOf(command), flags));
    });
}
