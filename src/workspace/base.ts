import { existsSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { UsageError } from "../model/errors.ts";
import type { Output } from "../model/page.ts";
import type { Report } from "../model/report.ts";
import { attemptSync, valueIfOk } from "../model/result.ts";
import type { Workspace } from "../model/workspace.ts";
import { workspaceAt } from "./folders.ts";
import { unlessDamaged } from "./format/json-file.ts";
import { outputFilesAt } from "./git-output.ts";
import { type OutputFiles, outputFiles } from "./output-files.ts";
import { outputIn, reportIn } from "./read-output.ts";

/** What a report compares with. */
export interface Base {
  label: string;
  output?: Output;
  report?: Report;
}

/** The output at git `HEAD` if the workspace tracks one, else that of the previous sync. */
export function defaultBase(workspace: Workspace, previous: Omit<Base, "label">): Base {
  const atHead = outputFilesAt(workspace, "HEAD");
  const tracked = atHead && unlessDamaged(() => baseIn(atHead, "git HEAD"));
  if (tracked?.output) return tracked;
  const { output, report } = previous;
  return { label: "the previous sync", ...(output && { output, report }) };
}

/** `from` is a workspace, an output folder, or a revision of the workspace's repository, which may hold no output yet. */
export function readOutputAt(workspace: Workspace, from: string): Base {
  const isFolder = existsSync(from) && statSync(from).isDirectory();
  const inFolder = isFolder ? baseInFolder(resolve(from), workspace.example) : undefined;
  if (inFolder) return inFolder;
  const files = outputFilesAt(workspace, from);
  if (files) return baseIn(files, `git ${from}`);
  throw new UsageError(
    isFolder
      ? `The folder ${from} holds no output. Give a workspace, or a folder that has v1/index.json.`
      : `${from} is neither an output folder nor a revision of the git repository at ${workspace.root}. Check its spelling, or fetch it.`,
  );
}

function baseInFolder(folder: string, example: boolean): Base | undefined {
  const sources = [
    folder,
    workspaceAt(folder, { example }),
    ...(basename(folder) === "v1" ? [join(folder, "..")] : []),
  ];
  for (const source of sources) {
    const base = baseIn(outputFiles(source), `the folder ${basename(folder)}`);
    if (base.output) return base;
  }
  return undefined;
}

function baseIn(files: OutputFiles, label: string): Base {
  const output = outputIn(files);
  return output ? { label, output, report: readableReport(files) } : { label };
}

/** The base's report only tells old findings from new ones, so a damaged one just makes them all new. */
export function readableReport(files: OutputFiles): Report | undefined {
  return valueIfOk(attemptSync(() => reportIn(files), UsageError));
}
