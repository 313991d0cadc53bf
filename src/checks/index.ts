import type { CheckResult } from "../model/outcome.ts";
import type { CheckInput, OfflineCheck } from "./check.ts";
import { imagesCheck } from "./images.ts";

const CHECKS: OfflineCheck[] = [imagesCheck];

/** The checks of a sync. */
export function offlineChecks(input: CheckInput): CheckResult[] {
  return CHECKS.map(({ name, description, run }) => ({ name, description, ...run(input) }));
}
