import { existsSync, lstatSync, readdirSync } from "node:fs";
import { join, posix, relative } from "node:path";
import { DATA_FOLDER } from "../../model/data-file-format.ts";
import { UsageError } from "../../model/errors.ts";
import type { Report } from "../../model/report.ts";
import type { Workspace } from "../../model/workspace.ts";
import { reportMarkdown, reportTitle } from "../../report/markdown.ts";
import { readExportRecord } from "../../targets/export-record.ts";
import { readReport } from "../../workspace/read-output.ts";

/** What is published. Paths start at `folder`. */
export interface Content {
  folder: string;
  files: string[];
  /** Whether a file of the repository is ours to replace or remove. */
  owns(path: string): boolean;
  title: string;
  body: string;
  /** A workspace's report is among its files: `stem`, with several endings. */
  report?: { data: Report; stem: string };
}

function isRegularFile(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isFile() === true;
}

function filesBelow(root: string, folder: string): string[] {
  const names = existsSync(join(root, folder)) ? readdirSync(join(root, folder), { recursive: true }) : [];
  return names.map((name) => posix.join(folder, String(name).replaceAll("\\", "/")));
}

export function workspaceContent(workspace: Workspace): Content {
  const { root } = workspace;
  const data = readReport(workspace);
  if (!data) throw new UsageError(`${workspace.outputDir} has no report to publish. Run \`agentx-mirror sync\` first.`);
  const output = relative(root, workspace.outputDir);
  const snapshots = relative(root, workspace.snapshotsDir);
  const stem = `${output}/report`;

  function owns(path: string): boolean {
    const isSnapshot = posix.dirname(path) === snapshots && path.endsWith(".json");
    return isSnapshot || path.startsWith(`${stem}.`) || path.startsWith(`${output}/${DATA_FOLDER}/`);
  }

  const all = [...filesBelow(root, output), ...filesBelow(root, snapshots)];
  const files = all.filter((path) => owns(path) && isRegularFile(join(root, path))).sort();
  return { folder: root, files, owns, title: reportTitle(data), body: reportMarkdown(data), report: { data, stem } };
}

export function exportContent(workspace: Workspace, target: string, folder: string): Content {
  const { title, body, files } = readExportRecord(workspace, target);
  const missing = files.find((path) => path.split("/").includes("..") || !isRegularFile(join(folder, path)));
  if (missing) {
    throw new UsageError(
      `${folder} has no file ${missing}. Run \`agentx-mirror export ${target} --to ${folder}\` first.`,
    );
  }
  return { folder, files, owns: (path) => files.includes(path), title, body };
}
