import type { Upstream } from "../lanes/pin.ts";
import type { Finding } from "../model/outcome.ts";
import { attempt, valueIfOk } from "../model/result.ts";
import type { LaneConfig, Tree } from "../model/upstream.ts";
import { matchesWildcard } from "../model/wildcard.ts";
import type { Scenario } from "../upstream/lane-config.ts";
import { type FileLine, placeText } from "./lines.ts";
import type { ReviewTerms } from "./rule.ts";

/** An entry of the changelog, as text. */
export interface EntryText {
  text: string;
  at: FileLine;
}

export interface NewEntry extends EntryText {
  /** Its `config-keys`, in which `*` stands for any text. */
  patterns: string[];
  /** Absent for all. */
  scenarios?: string[];
  appendOnly: boolean;
}

/** A pull request or a working copy, beside its merge base. */
export interface ReviewedChange extends ReviewTerms {
  /** Upstream, read for AgentX and for fixed sequences. */
  scenarios: Record<Scenario, Upstream>;
  head: Tree;
  /** Its new changelog entries. */
  entries: NewEntry[];
}

export interface LintFinding extends Finding, Partial<FileLine> {}

export const EVERY_LANE = "every lane";

export interface LintRemark {
  /** Usually a lane. */
  subject: string;
  reason: string;
  /** The rule that says so. Absent where no rule could look at the subject. */
  code?: string;
}

/** What some rules found. */
export interface LintResults {
  findings: LintFinding[];
  /** Faults that the merge base has too. */
  existing: LintFinding[];
  unchecked: LintRemark[];
  passed: LintRemark[];
}

/** A rule about the change as a whole. */
export type ChangeRule = (change: ReviewedChange) => Promise<Partial<LintResults>>;

export function joinResults(parts: Partial<LintResults>[]): LintResults {
  return {
    findings: parts.flatMap((part) => part.findings ?? []),
    existing: parts.flatMap((part) => part.existing ?? []),
    unchecked: parts.flatMap((part) => part.unchecked ?? []),
    passed: parts.flatMap((part) => part.passed ?? []),
  };
}

export function findingAt(at: FileLine, { code, lane, message, fix }: Finding): LintFinding {
  return { code, lane, message: `${placeText(at)}: ${message}`, fix, ...at };
}

export function isInForce(code: string, { day, facts }: Pick<ReviewTerms, "day" | "facts">): boolean {
  return day >= (facts.since[code] ?? day);
}

/** Whether the entry has the key measured: in that scenario, or without one, in any. */
export function namesKey({ patterns, scenarios }: NewEntry, key: string, scenario?: string): boolean {
  const hasScenario = !scenario || !scenarios || scenarios.includes(scenario);
  return hasScenario && patterns.some((pattern) => matchesWildcard(pattern, key));
}

export function scenarioOf({ rows }: LaneConfig): Scenario {
  return rows[0]?.sequence ? "fixed-seq-len" : "agentic-coding";
}

/** The readable lanes of these keys, once for each scenario that they have. */
export async function lanesAt(
  { scenarios }: ReviewedChange,
  { commit }: Tree,
  isWanted: (key: string) => boolean,
): Promise<LaneConfig[]> {
  const masters = await Promise.all(Object.values(scenarios).map(({ reader }) => reader.masterAt(commit)));
  const lanes = masters.flatMap((master) => master.keys.filter(isWanted).map((key) => attempt(() => master.lane(key))));
  return (await Promise.all(lanes)).flatMap((lane) => valueIfOk(lane) ?? []);
}
