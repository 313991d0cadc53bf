import type { Process, Removal } from "../../../model/launch.ts";
import { quoteWord } from "../../../model/shell-quote.ts";
import { matchesWildcard } from "../../../model/wildcard.ts";
import type { LaneJob } from "../job.ts";
import { IMAGE_PATH } from "../shell/attempt.ts";
import type { Call } from "../shell/run.ts";
import type { Captured } from "./captured.ts";
import type { Portable } from "./portable.ts";

/** Kept by the shell, or handed from script to script. */
const PLUMBING = new Set(["HOME", "PWD", "OLDPWD", "SHLVL", "PORT", "MODEL_PATH"]);

/** The variables that the script exported for a process, and the server settings that its launcher passed in. */
export function processEnv(
  call: Call,
  { job, start, inputs }: Captured,
  portable: Portable,
): Pick<Process, "env" | "removed" | "preamble"> {
  const env: [string, string][] = [];
  const removed: Removal[] = [];
  const preamble: string[] = [];
  for (const [name, value] of Object.entries(call.env)) {
    if (PLUMBING.has(name) || value === IMAGE_PATH) continue;
    const isInherited = value === start.env[name] || Object.hasOwn(inputs, name);
    if (isInherited && !isServerSetting(name, value, job)) continue;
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
  if (value.startsWith("/") || !rules.launcherSettings.some((pattern) => matchesWildcard(pattern, name))) return false;
  return !otherEngines.some((id) => name.startsWith(`${id.toUpperCase()}_`));
}
