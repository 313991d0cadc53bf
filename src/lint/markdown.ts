import { counted } from "../model/plain-text.ts";
import { blocks, bullets, code, escapeText, section } from "../report/markdown-text.ts";
import type { LintFinding } from "./change.ts";
import { type ChecklistItem, isOnChecklist } from "./checklist.ts";
import type { Lint } from "./lint.ts";
import { lintSubject } from "./text.ts";

const STATUS_WORDS = { passed: "Passed", failed: "Failed", person: "Left for a person" };

function itemText({ item, status, evidence }: ChecklistItem): string {
  const line = `- [${status === "passed" ? "x" : " "}] **${STATUS_WORDS[status]}:** ${item}.`;
  return [line, ...evidence.map((text) => `  - ${escapeText(text)}`)].join("\n");
}

function findingsSection(title: string, findings: LintFinding[]): string | false {
  const items = findings.map(
    (each) =>
      `${code(each.code)}${each.lane && ` in ${code(each.lane)}`}: ${escapeText(`${each.message} ${each.fix}`)}`,
  );
  return items.length > 0 && section(title, bullets(items));
}

export function lintMarkdown(lint: Lint): string {
  const { checklist, findings, existing, lanes } = lint;
  const isOther = (finding: LintFinding): boolean => !isOnChecklist(finding);
  const text = blocks(
    escapeText(`${lintSubject(lint)}: ${counted(findings.length, "finding")} in ${counted(lanes.length, "lane")}.`),
    section("Review checklist", checklist.map(itemText).join("\n")),
    findingsSection("Other findings", findings.filter(isOther)),
    findingsSection("Already on main", existing.filter(isOther)),
  );
  return `${text}\n`;
}
