import { join, relative } from "node:path";
import { REPORT_PATH } from "../model/data-file-format.ts";
import { allLanes } from "../model/lanes.ts";
import type { Output } from "../model/page.ts";
import type { Report } from "../model/report.ts";
import type { SyncResult } from "../model/sync.ts";
import type { Workspace } from "../model/workspace.ts";
import { buildReport } from "../report/build-report.ts";
import { reportMarkdown } from "../report/markdown.ts";
import { dataChanges, type FileChanges, hasSameNews, isAlreadyEmitted, withEarlierEndings } from "../sync/emit.ts";
import type { Previous } from "../sync/previous.ts";
import type { Synced } from "../sync/sync.ts";
import { reportHtml } from "../targets/site/report-html.ts";
import { type Base, defaultBase } from "../workspace/base.ts";
import { listIfPresent } from "../workspace/output-files.ts";
import { snapshotFile } from "../workspace/snapshots.ts";
import { commitFiles } from "../workspace/transaction.ts";

const MARKDOWN_PATH = "report.md";
const HTML_PATH = "report.html";

interface WriteOptions {
  previous: Previous;
  /** The example's earlier sync, which every sync of it starts from. */
  baseline?: Synced;
  /** Without one, the report compares with the default base. */
  base?: Base;
  dryRun?: boolean;
  /** A replay restores its pin too, and knows too little to outdate a report by itself. */
  isReplay?: boolean;
}

/** Writes the data files, the snapshot and the report, or nothing where nothing changed. Call it with the lock held. */
export function writeSync(workspace: Workspace, synced: Synced, options: WriteOptions): SyncResult {
  const { previous, baseline, dryRun, isReplay } = options;
  const addsNothing = isReplay
    ? synced.snapshot.pin === previous.snapshot?.pin
    : hasSameNews(synced.outcome, previous.report);
  const isUnchanged = addsNothing && isAlreadyEmitted(workspace, synced, previous);
  const resultOf = (report: Report, written: string[]): SyncResult => ({
    report,
    written: written.map((path) => relative(workspace.root, path)),
    needsAttention: needsAttention(synced),
    warnings: [...(previous.warnings ?? []), ...(synced.warnings ?? [])],
  });
  if (isUnchanged && previous.report && !options.base && !dryRun) {
    return resultOf(previous.report, restoreReport(workspace, previous.report, previous.output ?? synced.output));
  }

  const base =
    options.base ??
    (baseline ? { label: "the previous sync", output: baseline.output } : defaultBase(workspace, previous));
  const output = (isUnchanged && previous.output) || synced.output;
  const report = buildReport({
    base,
    output,
    outcome: withEarlierEndings(synced.outcome, previous.report, base.report),
  });
  if (dryRun) return resultOf(report, []);

  const { write, remove }: FileChanges = isUnchanged
    ? { write: new Map(), remove: [] }
    : dataChanges(workspace, synced, previous);
  if (baseline) {
    const { name, text } = snapshotFile(baseline.snapshot);
    write.set(join(workspace.snapshotsDir, name), text);
    remove.push(...listIfPresent(workspace.snapshotsDir).map((each) => join(workspace.snapshotsDir, each)));
  }
  return resultOf(
    report,
    commitFiles(workspace, { write: new Map([...write, ...reportFiles(workspace, report, output)]), remove }),
  );
}

/** Writes again those forms of the last report that have been deleted or damaged. */
function restoreReport(workspace: Workspace, report: Report, output: Output): string[] {
  return commitFiles(workspace, { write: readableForms(workspace, report, output) });
}

/** The report in each of its forms, by absolute path. */
export function reportFiles(workspace: Workspace, report: Report, output: Output): Map<string, string> {
  const json = `${JSON.stringify(report, null, 1)}\n`;
  return new Map([[join(workspace.outputDir, REPORT_PATH), json], ...readableForms(workspace, report, output)]);
}

function readableForms({ outputDir }: Workspace, report: Report, output: Output): Map<string, string> {
  return new Map([
    [join(outputDir, MARKDOWN_PATH), reportMarkdown(report)],
    [join(outputDir, HTML_PATH), reportHtml(report, output)],
  ]);
}

function needsAttention({ output, outcome }: Synced): boolean {
  return (
    outcome.overlays.some(({ refusal }) => refusal !== undefined) ||
    allLanes(output).some(({ held }) => held !== undefined) ||
    outcome.skipped.some(({ kind }) => kind === "unavailable") ||
    [outcome, ...outcome.checks].some(({ findings }) => findings.length > 0)
  );
}
