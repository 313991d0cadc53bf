import type { CheckResult, Finding } from "../model/outcome.ts";
import type { Output } from "../model/page.ts";
import type { Pipeline } from "../model/pipeline/index.ts";

export interface CheckInput {
  output: Output;
  pipeline: Pipeline;
  /** The rules that matched while rendering; undefined unless every lane was just rendered. */
  rulesUsed: Set<string> | undefined;
}

export type CheckOutcome = Omit<CheckResult, "name" | "description">;

/** A check that needs only the data. It runs in every sync. Register a new one in `index.ts`. */
export interface OfflineCheck {
  name: string;
  description: string;
  run(input: CheckInput): CheckOutcome;
}

/** What a check says about one of the things that it counts. */
export type Verdict = "passed" | { findings: Finding[] } | { subject: string; reason: string };

export function tally(verdicts: Verdict[]): CheckOutcome {
  const notPassed = verdicts.filter((verdict) => verdict !== "passed");
  const failed = notPassed.filter((verdict) => "findings" in verdict);
  return {
    passed: verdicts.length - notPassed.length,
    failed: failed.length,
    unchecked: distinct(notPassed.filter((verdict) => "reason" in verdict)),
    findings: distinct(failed.flatMap((verdict) => verdict.findings)),
  };
}

export function notRun(reason: string): CheckOutcome {
  return { ...tally([]), notRun: reason };
}

function distinct<T>(items: T[]): T[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}
