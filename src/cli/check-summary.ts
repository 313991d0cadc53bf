import { uncheckedCount } from "../model/check-counts.ts";
import { groupBy } from "../model/collections.ts";
import type { CheckResult } from "../model/outcome.ts";
import { alignColumns, atMost, printable } from "../model/plain-text.ts";

const SUBJECTS_NAMED = 3;

export function checkSummary(checks: CheckResult[]): string {
  const table = alignColumns(checks.map((check) => [check.name, countsOf(check)]));
  const sections = checks.flatMap((check) => {
    const lines = [...findingLines(check), ...uncheckedLines(check), ...(check.remarks ?? [])];
    return lines.length > 0 ? [`${check.name}:`, ...lines.map((line) => `  ${line}`), ""] : [];
  });
  return `${[...sections, ...table].map(printable).join("\n")}\n`;
}

function countsOf({ passed, failed, unchecked, notRun }: CheckResult): string {
  if (notRun !== undefined) return `not run. ${notRun}`;
  return `${passed} passed, ${failed} failed${unchecked.length > 0 ? `, ${uncheckedCount(unchecked)} could not be checked` : ""}`;
}

function findingLines({ findings }: CheckResult): string[] {
  return [...groupBy(findings, ({ fix }) => fix)].flatMap(([fix, group]) => [
    ...group.map(({ code, lane, message }) => `${[code, lane].filter(Boolean).join(" in ")}: ${message}`),
    `  Fix: ${fix}`,
  ]);
}

function uncheckedLines({ unchecked }: CheckResult): string[] {
  return [...groupBy(unchecked, ({ reason }) => reason)].map(([reason, group]) => {
    const subjects = group.map(({ subject }) => subject);
    return `Could not check ${atMost(subjects, SUBJECTS_NAMED)}: ${reason}`;
  });
}
