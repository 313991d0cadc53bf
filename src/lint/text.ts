import { counted, printable } from "../model/plain-text.ts";
import type { LintFinding } from "./change.ts";
import type { Lint } from "./lint.ts";

export function lintSubject({ pr, head, local }: Lint): string {
  return local ? `The working copy ${local}` : `Pull request ${pr} at ${head.slice(0, 12)}`;
}

function findingLines({ code, lane, message, fix }: LintFinding, prefix = ""): string[] {
  return [`${prefix}${lane ? `${code}: ${lane}` : code}`, `  ${message}`, `  Fix: ${fix}`, ""];
}

export function lintText(lint: Lint): string {
  const { lanes, findings, existing, unchecked } = lint;
  const checked = lanes.filter((lane) => !unchecked.some(({ subject, code }) => subject === lane && !code)).length;
  const onMain = existing.length > 0 ? `, and ${existing.length} that main already had` : "";
  const lines = [
    ...findings.flatMap((finding) => findingLines(finding)),
    ...existing.flatMap((finding) => findingLines(finding, "already on main: ")),
    ...unchecked.flatMap(({ subject, reason, code }) => [
      `could not check${code ? ` ${code}` : ""}: ${subject}`,
      `  ${reason}`,
      "",
    ]),
    `${lintSubject(lint)}: ${counted(findings.length, "finding")}${onMain}. Checked the changelog and ${counted(checked, "lane")}.`,
  ];
  return `${lines.map(printable).join("\n")}\n`;
}
