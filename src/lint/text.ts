import { counted, printable } from "../model/plain-text.ts";
import { EVERY_LANE, type LintFinding } from "./change.ts";
import type { Lint } from "./lint.ts";

function subjectOf({ pr, head, base, local }: Lint): string {
  if (!local) return `Pull request ${pr} at ${head.slice(0, 12)}`;
  return `${base === head ? "The uncommitted edits in" : "The working copy"} ${local}, against ${base.slice(0, 12)}`;
}

/** The line that every format has. */
export function lintSummary(lint: Lint): string {
  const { lanes, findings, existing, unchecked } = lint;
  const isUnread = (lane: string): boolean => unchecked.some(({ subject, code }) => subject === lane && !code);
  const onMain = existing.length > 0 ? `, and ${existing.length} that main already had` : "";
  const checked = isUnread(EVERY_LANE)
    ? "No lane was checked."
    : `Checked the changelog and ${counted(lanes.filter((lane) => !isUnread(lane)).length, "lane")}.`;
  const open = unchecked.length > 0 ? ` Could not check ${counted(unchecked.length, "thing")}.` : "";
  return `${subjectOf(lint)}: ${counted(findings.length, "finding")}${onMain}. ${checked}${open}`;
}

function findingLines({ code, lane, message, fix }: LintFinding, prefix = ""): string[] {
  return [`${prefix}${lane ? `${code}: ${lane}` : code}`, `  ${message}`, `  Fix: ${fix}`, ""];
}

export function lintText(lint: Lint): string {
  const { findings, existing, unchecked } = lint;
  const lines = [
    ...findings.flatMap((finding) => findingLines(finding)),
    ...existing.flatMap((finding) => findingLines(finding, "already on main: ")),
    ...unchecked.flatMap(({ subject, reason, code }) => [
      `could not check${code ? ` ${code}` : ""}: ${subject}`,
      `  ${reason}`,
      "",
    ]),
    lintSummary(lint),
  ];
  return `${lines.map(printable).join("\n")}\n`;
}
