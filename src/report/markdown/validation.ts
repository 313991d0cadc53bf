import { uncheckedCount } from "../../model/check-counts.ts";
import { groupBy } from "../../model/collections.ts";
import type { CheckResult } from "../../model/outcome.ts";
import { counted, few } from "../../model/plain-text.ts";
import type { Report, ReportedFinding } from "../../model/report.ts";
import { sentence } from "../decisions.ts";
import { blocks, bullets, code, escapeText, folded, foldedIfLong, section, table } from "../markdown-text.ts";

export function findingsSection({ findings, base }: Report): string {
  const groups = [...groupBy(findings, (finding) => finding.code)].map(([name, group]) => {
    const hasOneFix = group.every(({ fix }) => fix === group[0].fix);
    const items = group.map((finding) => findingItem(finding, { marksNew: base.pin !== null, withFix: !hasOneFix }));
    const heading =
      hasOneFix && group[0].fix ? `**${code(name)}**. Fix: ${escapeText(sentence(group[0].fix))}` : `**${code(name)}**`;
    return blocks(heading, foldedIfLong(items.length, counted(items.length, "finding"), bullets(items)));
  });
  return section("Findings", ...groups);
}

function findingItem(finding: ReportedFinding, { marksNew, withFix }: { marksNew: boolean; withFix: boolean }): string {
  return [
    marksNew && finding.new && "**New:**",
    finding.lane && `${code(finding.lane)}:`,
    escapeText(sentence(finding.message)),
    withFix && finding.fix && `Fix: ${escapeText(sentence(finding.fix))}`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function validationSection({ checks }: Report): string {
  const ran = checks.filter(({ notRun }) => notRun === undefined);
  const rows = ran.map(({ name, description, passed, failed, unchecked }) => [
    escapeText(name),
    String(passed),
    failed > 0 ? `**${failed}**` : "0",
    String(uncheckedCount(unchecked)),
    escapeText(description),
  ]);
  const notRun = checks.flatMap(({ name, notRun }) => (notRun === undefined ? [] : escapeText(`${name}: ${notRun}`)));
  const remarks = checks.flatMap(({ name, remarks = [] }) => remarks.map((remark) => escapeText(`${name}: ${remark}`)));
  return section(
    "Validation",
    checks.length === 0 && "No check was run.",
    table(["Check", "Passed", "Failed", "Could not check", "What it proves"], rows),
    notRun.length > 0 && blocks("**Not run**", bullets(notRun)),
    folded("What could not be checked", bullets(ran.flatMap(uncheckedItems))),
    folded(counted(remarks.length, "remark"), bullets(remarks)),
  );
}

function uncheckedItems({ name, unchecked }: CheckResult): string[] {
  return [...groupBy(unchecked, ({ reason }) => reason)].map(
    ([reason, group]) =>
      `${escapeText(`${name}: ${reason}`)} (${few(
        group.map(({ subject }) => code(subject)),
        5,
      )})`,
  );
}
