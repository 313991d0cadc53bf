import { counted, printable } from "../model/plain-text.ts";
import type { Lint } from "./lint.ts";

export function lintText({ pr, head, lanes, findings, unchecked }: Lint): string {
  const checked = lanes.filter((lane) => !unchecked.some(({ subject }) => subject === lane)).length;
  const lines = [
    ...findings.flatMap(({ code, lane, message, fix }) => [
      lane ? `${code}: ${lane}` : code,
      `  ${message}`,
      `  Fix: ${fix}`,
      "",
    ]),
    ...unchecked.flatMap(({ subject, reason }) => [`could not check: ${subject}`, `  ${reason}`, ""]),
    `Pull request ${pr} at ${head.slice(0, 12)}: ${counted(findings.length, "finding")}. Checked the changelog and ${counted(checked, "lane")}.`,
  ];
  return `${lines.map(printable).join("\n")}\n`;
}
