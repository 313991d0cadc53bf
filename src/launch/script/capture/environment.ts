import type { Process, Removal } from "../../../model/launch.ts";
import { quoteWord } from "../../../model/shell-quote.ts";
import { matchesWildcard } from "../../../model/wildcard.ts";
import type { Env, LaneJob } from "../job.ts";
import { IMAGE_PATH } from "../shell/attempt.ts";
import type { Call, Run, Start } from "../shell/run.ts";
import type { Portable } from "./portable.ts";

/** Kept by the shell, or handed from script to script. */
const PLUMBING = new Set(["HOME", "PWD", "OLDPWD", "SHLVL", "PORT", "MODEL_PATH"]);

export interface Surroundings {
  run: Run;
  start: Start;
  /** What the workflow gave the launcher. */
  inputs: Env;
  portable: Portable;
}

/** The variables that the script exported for a process, and the server settings that its launcher passed in. */
export function processEnv(
  call: Call,
  { run, start, inputs, portable }: Surroundings,
): Pick<Process, "env" | "removed" | "preamble"> {
  const env: [string, string][] = [];
  const removed: Removal[] = [];
  const preamble: string[] = [];
  for (const [name, value] of Object.entries(call.env)) {
    if (PLUMBING.has(name) || value === IMAGE_PATH) continue;
    const isInherited = value === start.env[name] || Object.hasOwn(inputs, name);
    if (isInherited && !isServerSetting(name, value, run.setup.job)) continue;
    if (name === "PATH") {
      if (value !== "/usr/bin:/bin") removed.push({ name, reason: "a folder of the benchmark's container" });
    } else if (value.includes(IMAGE_PATH)) {
      const parts = value.split(":").filter(Boolean);
      const words = parts.map((part) => (part === IMAGE_PATH ? `"$${name}"` : quoteWord(portable.text(part, call))));
      preamble.push(`export ${name}=${words.join(":")}`);
    } else env.push([name, portable.setting(name, value, call)]);
  }
  return { env: Object.fromEntries(env), removed, ...(preamble.length > 0 && { preamble }) };
}

function isServerSetting(name: string, value: string, { rules, otherEngines }: LaneJob): boolean {
  if (value.startsWith("/") || otherEngines.some((id) => name.startsWith(`${id.toUpperCase()}_`))) return false;
  return rules.launcherSettings.some((pattern) => matchesWildcard(pattern, name));
}
