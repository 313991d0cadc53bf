import { posix } from "node:path";
import type { ExecResult } from "just-bash";
import type { Shell } from "./interpreter.ts";
import { UNKNOWN } from "./probes.ts";
import type { Call } from "./run.ts";

/** Runs a shell script that takes part in the launch. Any other, such as a patch, is left to be disclosed. */
export async function runScript(
  { run, spawn }: Shell,
  { argv, env, cwd, stdin }: Call,
  { background, replaces }: { background: boolean; replaces: boolean },
): Promise<ExecResult | undefined> {
  const isShell = ["bash", "sh"].includes(posix.basename(argv[0] ?? ""));
  const start = isShell ? argv.findIndex((word, index) => index > 0 && !/^[-+]|^pipefail$/.test(word)) : 0;
  const [file = "", ...args] = start < 0 ? [] : argv.slice(start);
  if (isShell && argv.slice(0, start).some((word) => /^-[a-z]*c/.test(word))) {
    return spawn(file, { path: args[0] ?? "bash", args: args.slice(1), env, cwd, background });
  }
  if (!isShell && !(file.includes("/") && file.endsWith(".sh"))) return undefined;
  const path = posix.resolve(cwd, file || "bash");
  const source = file ? await run.files.textAt(path) : stdin;
  if (source === undefined || source.includes(UNKNOWN)) return undefined;
  const code = source.replace(/^[ \t]*#.*$/gm, "");
  const serves = [
    ...run.setup.job.engine.programs.map(({ entry }) => entry),
    ...Object.keys(run.setup.job.rules.services),
  ].some((entry) => new RegExp(`^[^#\\n'"]*\\b${entry.replaceAll(".", "\\.")}\\s+[-\\\\"$]`, "m").test(code));
  if (!(serves || replaces || background || run.setup.phase === "launcher")) return undefined;
  return spawn(source, { path, args, env, cwd, background });
}
