import { existsSync } from "node:fs";
import { groupBy } from "../model/collections.ts";
import { StoppedError, UsageError } from "../model/errors.ts";
import { allLanes } from "../model/lanes.ts";
import type { Output } from "../model/page.ts";
import type { Pipeline } from "../model/pipeline/index.ts";
import { counted, printable } from "../model/plain-text.ts";
import type { Workspace } from "../model/workspace.ts";
import { escapeText } from "../report/markdown-text.ts";
import { readableReport } from "../workspace/base.ts";
import { outputFiles } from "../workspace/output-files.ts";
import { loadPipeline } from "../workspace/pipeline.ts";
import { requireOutput } from "../workspace/read-output.ts";
import { commitFiles, withWorkspaceLock } from "../workspace/transaction.ts";
import { pullRequestBody } from "./body.ts";
import { filesOf, pathInside, withCommittedFiles } from "./checkout.ts";
import { type ExportRecord, recordFiles, recordPaths } from "./export-record.ts";
import { TARGETS } from "./index.ts";
import { keyFilter, refuseUnattributed, selectLanes, settingsOf } from "./select.ts";
import type { ExportPlan, Refusal, Target } from "./target.ts";

export type ExportOptions = { to: string; check?: boolean; force?: boolean };

interface Export {
  workspace: Workspace;
  target: Target;
  options: ExportOptions;
  output: Output;
  unfiltered: Output;
  pipeline: Pipeline;
  plan: ExportPlan;
  /** The plan's files as they are at the checkout's `HEAD`. */
  published: Map<string, string>;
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
  const published = new Map<string, string>();
  const plan = await withCommittedFiles(options.to, async (committed) => {
    const { example } = workspace;
    const planned = await target.plan({ output, refused, unfiltered, example, settings, checkout, committed, options });
    for (const path of planned.files.keys()) published.set(path, (await committed.read(path)) ?? "");
    return { ...planned, refused: [...refused, ...planned.refused] };
  });
  const outdated = new Map<string, string>();
  for (const [path, text] of plan.files) if ((await checkout.read(path)) !== text) outdated.set(path, text);
  return { workspace, target, options, output, unfiltered, pipeline, plan, published, outdated };
}

/** Keeps the earlier body once the files are committed, because a new one would say that nothing changed. */
function write(prepared: Export): void {
  const { workspace, target, options, plan, published, outdated } = prepared;
  const isCommitted = [...plan.files].every(([path, text]) => published.get(path) === text);
  const isRecorded = Object.values(recordPaths(workspace, target.id)).every((path) => existsSync(path));
  if (outdated.size === 0 && isCommitted && isRecorded) return;
  const files = [...outdated].map(([path, text]): [string, string] => [pathInside(options.to, path), text]);
  const record = recordFiles(workspace, target.id, exportRecordOf(prepared));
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

function exportRecordOf({ workspace, target, output, unfiltered, pipeline, plan, published }: Export): ExportRecord {
  const namesIn = (each: Output): string[] =>
    allLanes(each).flatMap(({ key, points }) => [key, ...points.map(({ image }) => image)]);
  const own = new Set(namesIn(selectLanes(unfiltered, settingsOf(pipeline, target.id))));
  const body = pullRequestBody({
    target: target.id,
    output,
    plan,
    pipeline,
    report: readableReport(outputFiles(workspace)),
    isOwn: keyFilter(unfiltered, pipeline, target.id),
    foreign: namesIn(unfiltered).filter((name) => !own.has(name)),
    published: [...published.values()].join("\n"),
  });
  const title = `Update the AgentX launches to InferenceX ${escapeText(output.pin.slice(0, 8))}`;
  return { title, files: [...plan.files.keys()].sort(), changedLanes: plan.changedLanes, body };
}
