import { unique, uniqueBy } from "../model/collections.ts";
import { frozenPages } from "../model/lanes.ts";
import type { CheckResult, Finding, SyncOutcome } from "../model/outcome.ts";
import type { Output } from "../model/page.ts";
import { REPORT_FORMAT, type Report, type ReportedFinding } from "../model/report.ts";
import { concernDigests, findingDigest } from "./concerns.ts";
import { diffOutputs } from "./diff.ts";
import { skipCausesOf } from "./skip-causes.ts";

interface ReportInput {
  base: { label: string; output?: Output; report?: Report };
  output: Output;
  outcome: SyncOutcome;
}

export function buildReport({ base, output, outcome }: ReportInput): Report {
  const known = base.report ? unique(concernDigests(base.report)).sort() : [];
  const report: Report = {
    format: REPORT_FORMAT,
    repoUrl: output.repoUrl,
    pin: output.pin,
    base: { label: base.label, pin: base.output?.pin ?? null, known },
    gitOnly: outcome.gitOnly,
    ...(outcome.example && { example: true }),
    overlays: outcome.overlays,
    skipped: outcome.skipped,
    skipCauses: skipCausesOf(outcome.skipped),
    held: outcome.held,
    frozen: frozenPages(output),
    unmeasuredPoints: outcome.unmeasuredPoints,
    departures: outcome.departures,
    newSettings: outcome.newSettings,
    findings: outcome.findings.map((finding) => reported(finding, known)),
    checks: [],
    remarks: outcome.remarks,
    regressionPercent: outcome.regressionPercent,
    diff: diffOutputs(base.output, output, outcome.departures),
  };
  return withCheckResults(report, outcome.checks);
}

/** The report with these results in place of those of the same checks, and its findings brought up to date. */
export function withCheckResults(report: Report, results: readonly CheckResult[]): Report {
  const checks = [...new Map([...report.checks, ...results].map((result) => [result.name, result])).values()];
  const ofChecks = checks.flatMap(({ name, findings }) =>
    findings.map((finding) => ({ ...reported(finding, report.base.known), check: name })),
  );
  const all = [...report.findings.filter(({ check }) => check === undefined), ...ofChecks];
  return { ...report, findings: uniqueBy(all, ({ code, lane, message }) => `${code} ${lane} ${message}`), checks };
}

function reported(finding: Finding, known: string[]): ReportedFinding {
  return { ...finding, new: !known.includes(findingDigest(finding)) };
}
