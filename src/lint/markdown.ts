import { blocks, bullets, code, escapeText, section } from "../report/markdown-text.ts";
import type { LintFinding } from "./change.ts";
import { type ChecklistItem, isOnChecklist } from "./checklist.ts";
import type { Lint } from "./lint.ts";
import { lintSummary } from "./text.ts";

const STATUS_WORDS = { passed: "Passed", failed: "Failed", person: "Left for a person" };
const LATER_ITEMS =
  "Sign off on InferenceX's own template. Its later revisions add items for a person: model trainers' vetoes, " +
  "accuracy-sensitive optimizations, TensorRT-LLM's metrics, and images built from the engine's main branch.";

function itemText({ item, status, evidence }: ChecklistItem): string {
  const line = `- [${status === "passed" ? "x" : " "}] **${STATUS_WORDS[status]}:** ${item}.`;
  return [line, ...evidence.map((text) => `  - ${escapeText(text)}`)].join("\n");
}

function findingsSection(title: string, findings: LintFinding[]): string {
  const items = findings.map(
    (each) =>
      `${code(each.code)}${each.lane && ` in ${code(each.lane)}`}: ${escapeText(`${each.message} ${each.fix}`)}`,
  );
  return section(title, bullets(items));
}

export function lintMarkdown(lint: Lint): string {
  const { checklist, findings, existing, unchecked } = lint;
  const isOther = (each: { code?: string }): boolean => !isOnChecklist(each);
  const open = unchecked.filter(isOther).map(({ subject, reason }) => `${code(subject)}: ${escapeText(reason)}`);
  const text = blocks(
    escapeText(lintSummary(lint)),
    section("Review checklist", checklist.map(itemText).join("\n"), LATER_ITEMS),
    findingsSection("Other findings", findings.filter(isOther)),
    findingsSection("Already on main", existing.filter(isOther)),
    section("Could not check", bullets(open)),
  );
  return `${text}\n`;
}
