import type { Command } from "commander";
import { positiveInteger, workspaceOf } from "../options.ts";

export function registerShow(program: Command): void {
  program
    .command("show")
    .description("list what is mirrored, or print one launch as a shell script")
    .option("--lane <key>", "only this lane")
    .option("--deployment <label|number>", "only this deployment, where a concurrency occurs in several")
    .option("--conc <n>", "only the points that serve this concurrency", positiveInteger)
    .option("--kv <tier>", "a KV tier, such as none, hicache or mooncake (default: the submitted one)")
    .option("--router <name>", "a router, such as sglang or dynamo (default: the submitted one)")
    .option("--json", "print every matching command set, derived ones too, one per line")
    .action(async (options, command) => {
      const { show } = await import("../show/show.ts");
      process.stdout.write(await show(workspaceOf(command), options));
    });
}
