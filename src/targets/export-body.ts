import { groupBy } from "../model/collections.ts";
import { commitUrl } from "../model/links.ts";
import type { Output } from "../model/page.ts";
import { code, escapeText } from "../report/markdown-text.ts";
import type { ExportRecord } from "./export-record.ts";
import type { ExportPlan, Target } from "./target.ts";

function reasonsSection(title: string, lanes: { lane: string; reason: string }[]): string[] {
  const items = [...groupBy(lanes, ({ reason }) => reason)].map(
    ([reason, group]) => `- ${group.map(({ lane }) => code(lane)).join(", ")}: ${escapeText(reason)}`,
  );
  return items.length > 0 ? [`## ${title}`, items.join("\n")] : [];
}

/** The pull request of one target: its own account of the changes, inside what all targets share. */
export function exportRecordOf(target: Target, { repoUrl, pin, pages }: Output, plan: ExportPlan): ExportRecord {
  const held = pages.flatMap(({ lanes }) =>
    lanes.flatMap(({ key, held }) => (held ? { lane: key, reason: held } : [])),
  );
  const shortPin = escapeText(pin.slice(0, 8));
  const paragraphs = [
    `The AgentX launch commands of InferenceX at [${shortPin}](${commitUrl(repoUrl, pin)}), written by ${code(`agentx-mirror export ${target.id}`)}.`,
    plan.body,
    ...reasonsSection("Not exported", plan.refused),
    ...reasonsSection("Held at their last good data", held),
    "## Validators",
    "The export does not run these:",
    target.validators.map((command) => `- [ ] ${code(command)}`).join("\n"),
  ];
  return {
    title: `Update the AgentX launches to InferenceX ${shortPin}`,
    files: [...plan.files.keys()].sort(),
    body: `${paragraphs.join("\n\n")}\n`,
  };
}
