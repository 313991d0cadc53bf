import { REPORT_PATH } from "../model/data-file-format.ts";
import type { Output } from "../model/page.ts";
import { REPORT_FORMAT, type Report, reportSchema } from "../model/report.ts";
import type { Workspace } from "../model/workspace.ts";
import { parseVersioned } from "./format/json-file.ts";
import { validated, validateEditedPage } from "./format/validate.ts";
import { type OutputFiles, outputFiles } from "./output-files.ts";
import { noOutput, readPages } from "./read-pages.ts";

/** Reads a workspace's output, or an output folder. Its points share parts, so never change the result in place. */
export function readOutput(source: Workspace | string): Output | undefined {
  return outputIn(outputFiles(source));
}

export function requireOutput(workspace: Workspace): Output {
  const output = readOutput(workspace);
  if (!output) throw noOutput(workspace);
  return output;
}

export function readReport(source: Workspace | string): Report | undefined {
  return reportIn(outputFiles(source));
}

export function outputIn(files: OutputFiles): Output | undefined {
  return storedOutputIn(files)?.output;
}

/** Also gives the ids of the pages whose bytes are not those that a sync wrote, and the texts of the others. */
export function storedOutputIn(
  files: OutputFiles,
): { output: Output; edited: string[]; texts: Map<string, string> } | undefined {
  const stored = readPages(files);
  stored?.edited.forEach(validateEditedPage);
  return stored && { output: stored.decode(), edited: stored.edited.map(({ id }) => id), texts: stored.texts };
}

export function reportIn(files: OutputFiles): Report | undefined {
  files.settle();
  const [text, file] = [files.read(REPORT_PATH), files.nameOf(REPORT_PATH)];
  return text === undefined ? undefined : validated(reportSchema, parseVersioned(text, file, REPORT_FORMAT), file);
}
