import { groupBy, uniqueBy } from "../model/collections.ts";
import type { CommandSet } from "../model/command-set.ts";
import type { Process } from "../model/launch.ts";
import type { CheckResult, Finding } from "../model/outcome.ts";
import type { Output } from "../model/page.ts";
import type { Pipeline } from "../model/pipeline/index.ts";
import type { Progress } from "../model/progress.ts";
import type { Dashboard } from "../sources/dashboard.ts";
import type { Http } from "../sources/http.ts";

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

/** A command set's processes as the cookbook's page shows them, if it does. */
export type ShownProcesses = (set: CommandSet) => Process[] | undefined;

/** What `check` can ask, beyond the data. */
export interface OnlineInput extends Pick<CheckInput, "output" | "pipeline"> {
  http: Http;
  dashboard: Dashboard;
  /** False asks no registry. */
  images: boolean;
  parseInImage: boolean;
  /** Files of one run, given by the user in place of the dashboard's. */
  logs: { name: string; text: string }[];
  shown?: ShownProcesses;
  progress?: Progress;
}

/** A check that needs a network or Docker. Only `check` runs it. Register a new one in `index.ts`. */
export interface OnlineCheck {
  name: string;
  description: string;
  /** The command that runs it. */
  command: string;
  run(input: OnlineInput): Promise<CheckOutcome>;
}

/** What a check says about one of the things that it counts. */
export type Verdict = "passed" | { findings: Finding[] } | { subject: string; reason: string };

export function tally(verdicts: Verdict[]): CheckOutcome {
  const notPassed = verdicts.filter((verdict) => verdict !== "passed");
  const failed = notPassed.filter((verdict) => "findings" in verdict);
  const findings = failed.flatMap((verdict) => verdict.findings);
  const unchecked = notPassed.filter((verdict) => "reason" in verdict);
  return {
    passed: verdicts.length - notPassed.length,
    failed: failed.length,
    unchecked: [...groupBy(unchecked, (verdict) => JSON.stringify(verdict)).values()].map((same) =>
      same.length > 1 ? { ...same[0], count: same.length } : same[0],
    ),
    findings: uniqueBy(findings, JSON.stringify),
  };
}

export function notRun(reason: string): CheckOutcome {
  return { ...tally([]), notRun: reason };
}
