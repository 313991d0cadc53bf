import { existsSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { ENGINES } from "../../launch/engines/index.ts";
import { UsageError } from "../../model/errors.ts";
import type { Output } from "../../model/page.ts";
import type { Report } from "../../model/report.ts";
import type { Workspace } from "../../model/workspace.ts";
import { readReport, requireOutput } from "../../workspace/read-output.ts";
import { commitFiles, withWorkspaceLock } from "../../workspace/transaction.ts";
import { GENERATOR_TAG, htmlDocument } from "./document.ts";
import { reviewOf } from "./report-html.ts";

/** Writes the site's one file, and gives its path. */
export async function writeSite(workspace: Workspace, to?: string): Promise<string> {
  const folder = resolve(to ?? join(workspace.outputDir, "site"));
  const path = join(folder, "index.html");
  const text = siteHtml(requireOutput(workspace), { report: readReport(workspace), example: workspace.example });
  refuseForeignFiles(folder, path);
  await withWorkspaceLock(workspace, () => commitFiles(workspace, { write: new Map([[path, text]]) }));
  return path;
}

function refuseForeignFiles(folder: string, path: string): void {
  if (existsSync(folder) && !statSync(folder).isDirectory()) {
    throw new UsageError(`${folder} is a file. Give a folder with --to.`);
  }
  if (existsSync(path) && !(statSync(path).isFile() && readFileSync(path, "utf8").includes(GENERATOR_TAG))) {
    throw new UsageError(`${path} was not written by agentx-mirror. Move it away, or give another folder with --to.`);
  }
}

/** The explorer, with the diff view where there is a report. */
function siteHtml(output: Output, { report, example }: { report?: Report; example?: boolean } = {}): string {
  const catalog = { ...output, engines: ENGINES.map(({ id, title }) => ({ id, label: title })) };
  const review = report && reviewOf(report, output);
  return htmlDocument("AgentX launch commands", { repoUrl: output.repoUrl, pin: output.pin, catalog, review, example });
}
