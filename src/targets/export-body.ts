import { heldLanes } from "../model/lanes.ts";
import { commitUrl } from "../model/links.ts";
import type { Output } from "../model/page.ts";
import { blocks, bullets, code, escapeText, lanesByReason, link, section } from "../report/markdown-text.ts";
import type { ExportRecord } from "./export-record.ts";
import type { ExportPlan, Target } from "./target.ts";

function reasonsSection(title: string, lanes: { lane: string; reason: string }[]): string {
  return section(title, bullets(lanesByReason(lanes)));
}

/** The pull request of one target: its own account of the changes, inside what all targets share. */
export function exportRecordOf(target: Target, { repoUrl, pin, pages }: Output, plan: ExportPlan): ExportRecord {
  const held = heldLanes({ pages });
  const shortPin = escapeText(pin.slice(0, 8));
  const command = code(`agentx-mirror export ${target.id}`);
  const validators = bullets(plan.validators.map((each) => `[ ] ${code(each)}`));
  const body = blocks(
    `The AgentX launches of InferenceX at ${link(shortPin, commitUrl(repoUrl, pin))}, written by ${command}.`,
    reasonsSection("Not exported", plan.refused),
    reasonsSection("Held at their last good data", held),
    plan.body,
    validators && section("Validators", "The export does not run these:", validators),
  );
  const title = `Update the AgentX launches to InferenceX ${shortPin}`;
  return { title, files: [...plan.files.keys()].sort(), body: `${body}\n` };
}
