import { existsSync } from "node:fs";
import { groupBy } from "../model/collections.ts";
import { StoppedError, UsageError } from "../model/errors.ts";
import { heldLanes } from "../model/lanes.ts";
import { commitUrl } from "../model/links.ts";
import type { Output } from "../model/page.ts";
import type { Pipeline } from "../model/pipeline/index.ts";
import { counted, printable } from "../model/plain-text.ts";
import type { Workspace } from "../model/workspace.ts";
import { blocks, bullets, code, escapeText, lanesByReason, link, section } from "../report/markdown-text.ts";
import { loadPipeline } from "../workspace/pipeline.ts";
import { requireOutput } from "../workspace/read-output.ts";
import { commitFiles, withWorkspaceLock } from "../workspace/transaction.ts";
import { filesOf, pathInside, withCommittedFiles } from "./checkout.ts";
import { type ExportRecord, recordFiles, recordPaths } from "./export-record.ts";
import { TARGETS } from "./index.ts";
import { refuseUnattributed, selectLanes, settingsOf } from "./select.ts";
import type { ExportPlan, Refusal, Target } from "./target.ts";

export type ExportOptions = { to: string; check?: boolean; force?: boolean };

interface Export {
  workspace: Workspace;
  target: Target;
  options: ExportOptions;
  output: Output;
  plan: ExportPlan;
  /** The plan's files that the checkout does not hold yet. */
  outdated: Map<string, string>;
}

function refusalLines(refused: Refusal[]): string[] {
  return [...groupBy(refused, ({ reason }) => reason)].flatMap(([reason, lanes]) => [
    `Refused ${counted(lanes.length, "lane")}. ${printable(reason)}`,
    ...lanes.map(({ lane }) => `  ${printable(lane)}`),
  ]);
}

/** Rejects an unknown target id: its filter would be ignored, and the lanes that it excludes would be exported. */
function refuseUnknownTargets({ targets }: Pipeline): void {
  const known = TARGETS.map(({ id }) => id);
  const unknown = Object.keys(targets).find((id) => !known.includes(id));
  if (unknown === undefined) return;
  throw new UsageError(`pipeline/targets.yaml: ${printable(unknown)} is no target. Use one of ${known.join(", ")}.`);
}

async function prepare(workspace: Workspace, target: Target, options: ExportOptions): Promise<Export> {
  const checkout = filesOf(options.to);
  const pipeline = loadPipeline(workspace);
  refuseUnknownTargets(pipeline);
  const settings = settingsOf(pipeline, target.id);
  const unfiltered = requireOutput(workspace);
  const { output, refused } = refuseUnattributed(selectLanes(unfiltered, settings));
  if (output.pages.length === 0) {
    const none = [`No lane passes the filters of ${target.id}. Check them in pipeline/targets.yaml.`];
    throw new UsageError(["There is nothing to export.", ...(refused[0] ? refusalLines(refused) : none)].join("\n"));
  }
  const plan = await withCommittedFiles(options.to, (committed) =>
    target.plan({ output, refused, unfiltered, example: workspace.example, settings, checkout, committed, options }),
  );
  const outdated = new Map<string, string>();
  for (const [path, text] of plan.files) if ((await checkout.read(path)) !== text) outdated.set(path, text);
  return { workspace, target, options, output, plan: { ...plan, refused: [...refused, ...plan.refused] }, outdated };
}

/** An export that changes nothing keeps the earlier body, which tells what the checkout's changes are. */
function write({ workspace, target, options, output, plan, outdated }: Export): void {
  const isRecorded = Object.values(recordPaths(workspace, target.id)).every((path) => existsSync(path));
  if (outdated.size === 0 && isRecorded) return;
  const files = [...outdated].map(([path, text]): [string, string] => [pathInside(options.to, path), text]);
  const record = recordFiles(workspace, target.id, exportRecordOf(target, output, plan));
  commitFiles(workspace, { write: new Map([...files, ...record]) });
}

function fileLines({ plan, outdated }: Export, verb: string): string[] {
  const current = plan.files.size - outdated.size;
  return [
    ...[...outdated.keys()].map((path) => `${verb} ${printable(path)}`),
    ...(current > 0 ? [`Up to date: ${counted(current, "file")}`] : []),
  ];
}

/** Gives the exit code. */
export async function runExport(
  workspace: Workspace,
  target: Target,
  options: ExportOptions,
  print: (paragraph: string) => void,
): Promise<0 | 1> {
  const prepared = await prepare(workspace, target, options);
  const { plan, outdated } = prepared;
  if (plan.conflicts.length > 0 && !options.check) {
    throw new StoppedError([...plan.conflicts, "Nothing was written."].join("\n\n"));
  }
  for (const paragraph of [...plan.conflicts, ...plan.remarks]) print(paragraph);
  if (plan.refused.length > 0) print(refusalLines(plan.refused).join("\n"));
  if (options.check) {
    print(fileLines(prepared, "Out of date:").join("\n"));
    return outdated.size + plan.conflicts.length + plan.refused.length > 0 ? 1 : 0;
  }
  await withWorkspaceLock(workspace, () => write(prepared));
  print([...fileLines(prepared, "Wrote"), `Pull request body: ${recordPaths(workspace, target.id).body}`].join("\n"));
  const validators = plan.validators.map((command) => `  ${command}`);
  if (validators.length > 0) print([`Validate it in ${options.to} with:`, ...validators].join("\n"));
  return plan.refused.length > 0 ? 1 : 0;
}

function reasonsSection(title: string, lanes: { lane: string; reason: string }[]): string {
  return section(title, bullets(lanesByReason(lanes)));
}

/** The target's own pull request body, wrapped in the opening, refusals and validators that all targets share. */
function exportRecordOf(target: Target, { repoUrl, pin, pages }: Output, plan: ExportPlan): ExportRecord {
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
