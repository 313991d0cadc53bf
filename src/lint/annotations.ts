import { printable } from "../model/plain-text.ts";
import type { LintFinding } from "./change.ts";
import type { Lint } from "./lint.ts";
import { lintSummary } from "./text.ts";

/** A pull request's text must not end the line, since the runner would read the next as a command of its own. */
function escaped(text: string, special: RegExp): string {
  return printable(text).replace(special, encodeURIComponent);
}

function annotation(level: string, properties: Record<string, string | number | undefined>, message: string): string {
  const stated = Object.entries(properties).filter(([, value]) => value !== undefined);
  const list = stated.map(([name, value]) => `${name}=${escaped(String(value), /[%:,]/g)}`).join(",");
  return `::${level} ${list}::${escaped(message, /%/g)}\n`;
}

function ofFinding(level: string, { file, line, code, lane, message, fix }: LintFinding, prefix = ""): string {
  return annotation(
    level,
    { file, line, title: `${prefix}${lane ? `${code} in ${lane}` : code}` },
    `${message} ${fix}`,
  );
}

/** Workflow commands of GitHub Actions. */
export function lintAnnotations(lint: Lint): string {
  const { findings, existing, unchecked } = lint;
  return [
    ...findings.map((finding) => ofFinding("error", finding)),
    ...existing.map((finding) => ofFinding("warning", finding, "Already on main: ")),
    ...unchecked.map(({ subject, reason, code }) =>
      annotation("notice", { title: `Could not check ${code ? `${code} in ` : ""}${subject}` }, reason),
    ),
    `${printable(lintSummary(lint))}\n`,
  ].join("");
}
