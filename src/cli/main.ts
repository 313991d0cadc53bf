#!/usr/bin/env node
import { setFlagsFromString } from "node:v8";
import { Command, CommanderError } from "commander";
import { CommandError } from "../model/errors.ts";
import { toolVersion } from "../sources/installation.ts";
import { registerCheck } from "./commands/check.ts";
import { registerDiff } from "./commands/diff.ts";
import { registerExplain } from "./commands/explain.ts";
import { registerExport } from "./commands/export.ts";
import { registerInit } from "./commands/init.ts";
import { registerLint } from "./commands/lint.ts";
import { registerPublish } from "./commands/publish.ts";
import { registerShow } from "./commands/show.ts";
import { registerSite } from "./commands/site.ts";
import { registerStatus } from "./commands/status.ts";
import { registerSync } from "./commands/sync.ts";
import { clearProgress } from "./progress.ts";

// Each command imports its work when it runs, so that start-up stays quick.
const COMMANDS = [
  registerSync,
  registerShow,
  registerDiff,
  registerExport,
  registerCheck,
  registerLint,
  registerExplain,
  registerSite,
  registerStatus,
  registerPublish,
  registerInit,
];

function exitCodeFor(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  clearProgress();
  if (error instanceof CommandError) {
    console.error(`error: ${error.message}`);
    return error.exitCode;
  }
  console.error(`agentx-mirror crashed. Please report this:\n${error instanceof Error ? error.stack : error}`);
  return 4;
}

// A command ends before most optimised code could repay its compilation, which takes a third of a cold sync's CPU time.
if (process.versions.v8.startsWith("11.")) {
  setFlagsFromString("--interrupt-budget=700000");
  setFlagsFromString("--max-inlined-bytecode-size-cumulative=100");
  // The shell's threads leave no core free for the collector's helpers, and soon need again the code that it would drop.
  setFlagsFromString("--no-parallel-scavenge");
  setFlagsFromString("--no-flush-bytecode");
}

// By default a heap grows to four times what is alive, in each thread, before it is collected.
setFlagsFromString("--heap-growing-percent=40");

const program = new Command("agentx-mirror")
  .description("Mirror InferenceX AgentX submissions into launch commands.")
  .version(toolVersion())
  .option("-C, --workspace <dir>", "the workspace folder (default: the current one)")
  .option("--example", "work offline on the packaged, invented example")
  .configureHelp({ showGlobalOptions: true })
  .exitOverride();
for (const register of COMMANDS) register(program);

// A reader that stops early, such as `head`, is no failure. The work goes on, and its own exit code stands.
process.stderr.on("error", () => {});
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE") return;
  console.error(`error: the output could not be printed (${error.message}). Any files were written all the same.`);
  process.exitCode ||= 1;
});
// Node's own code for a crash is 1, which here means "done and written".
process.on("uncaughtException", (error) => process.exit(exitCodeFor(error)));

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = exitCodeFor(error);
}
