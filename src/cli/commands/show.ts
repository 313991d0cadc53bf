import { type Command, InvalidArgumentError, Option } from "commander";
import { commaList, positiveInteger, workspaceOf } from "../options.ts";

export function registerShow(program: Command): void {
  program
    .command("show")
    .description("list what is mirrored, or print one launch as a shell script")
    .option("--lane <key>", "only this lane")
    .option("--deployment <label|number>", "only this deployment, where a concurrency occurs in several")
    .option("--conc <n>", "only the points that serve this concurrency", positiveInteger)
    .option("--kv <tier>", "a KV tier, such as none, hicache or mooncake (default: the submitted one)")
    .option("--router <name>", "a router, such as sglang or dynamo (default: the submitted one)")
    .option("--model <page>", "only this model, such as glm5.3")
    .option("--hardware <id>", "only this hardware, such as b300")
    .option("--min-interactivity <tok/s/user>", "the best measured point with at least this P90 interactivity", rate)
    .option("--max-gpus <n>", "the best measured point on at most this many GPUs", positiveInteger)
    .addOption(
      new Option("--hosts <ip,…>", "one address per node, so that each runs `bash launch.sh N`")
        .argParser(commaList)
        .conflicts("json"),
    )
    .addOption(
      new Option("--format <name>", "the kind of script (default: shell)")
        .choices(["shell", "docker", "slurm"])
        .conflicts("json"),
    )
    .option("--json", "print every matching command set, derived ones too, one per line")
    .action(async (options, command) => {
      const { show } = await import("../show/show.ts");
      process.stdout.write(await show(workspaceOf(command), options));
    });
}

function rate(text: string): number {
  if (!/^\d+(\.\d+)?$/.test(text)) throw new InvalidArgumentError("Give a number, such as 50.");
  return Number(text);
}
