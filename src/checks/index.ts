import type { CheckResult } from "../model/outcome.ts";
import { type CheckInput, notRun, type OfflineCheck, type OnlineCheck, type OnlineInput } from "./check.ts";
import { figuresCheck } from "./figures.ts";
import { flagsCheck } from "./flags.ts";
import { imagesCheck } from "./images.ts";
import { parseCheck } from "./parse.ts";
import { realRunCheck } from "./real-run.ts";
import { rulesCheck } from "./rules.ts";
import { topologyCheck } from "./topology.ts";

export const CHECKS: (OfflineCheck | OnlineCheck)[] = [
  topologyCheck,
  figuresCheck,
  rulesCheck,
  imagesCheck,
  flagsCheck,
  parseCheck,
  realRunCheck,
];

/** The checks of a sync. Those that need a network or Docker are listed as not run. */
export function offlineChecks(input: CheckInput): CheckResult[] {
  return CHECKS.map((check) => {
    const outcome = "command" in check ? notRun(`A sync does not run it. Run \`${check.command}\`.`) : check.run(input);
    return { name: check.name, description: check.description, ...outcome };
  });
}

export async function allChecks(input: CheckInput & OnlineInput): Promise<CheckResult[]> {
  const results: CheckResult[] = [];
  for (const { name, description, run } of CHECKS) results.push({ name, description, ...(await run(input)) });
  return results;
}

export function isOnlineCheck(name: string): boolean {
  return CHECKS.some((check) => check.name === name && "command" in check);
}
