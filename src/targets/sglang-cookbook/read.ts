// A cookbook as the other commands see it: published, or as an export would write it.
import { existsSync, statSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import type { ShownProcesses } from "../../checks/check.ts";
import { UsageError } from "../../model/errors.ts";
import type { Process } from "../../model/launch.ts";
import type { Output } from "../../model/page.ts";
import type { Pipeline } from "../../model/pipeline/index.ts";
import { filesOf } from "../checkout.ts";
import { selectLanes, settingsOf } from "../select.ts";
import type { Cookbook } from "./cookbook.ts";
import { type Owner, ownerOf, parseDataFile } from "./data-file.ts";
import { NEWEST_DIALECT } from "./dialect.ts";
import { type BuiltPage, buildPage } from "./from-page.ts";
import { sglangCookbook } from "./index.ts";
import { selectionsOf, tierBlocks } from "./kv-transform.ts";
import { generatedFiles, SNIPPETS } from "./paths.ts";
import { withRouterTranslated } from "./router-translation.ts";
import { outputOf } from "./to-output.ts";

export function isCookbook(path: string): boolean {
  return path.endsWith(".jsx") || existsSync(join(path, SNIPPETS));
}

export interface PublishedFile {
  path: string;
  owner: Owner;
  cookbook: Cookbook;
}

function publishedFile(path: string, text: string): PublishedFile {
  return { path, owner: ownerOf(text), cookbook: parseDataFile(text, path).cookbook };
}

/** One data file, or the generated files of a checkout. They are parsed, never run. */
export async function readPublished(path: string): Promise<PublishedFile[]> {
  if (!existsSync(path)) throw new UsageError(`${path} does not exist. Give a checkout of SGLang, or a data file.`);
  if (statSync(path).isDirectory()) {
    return [...(await generatedFiles(filesOf(path)))].map(([file, text]) => publishedFile(join(path, file), text));
  }
  const real = await realpath(path);
  return [publishedFile(path, (await filesOf(dirname(real)).read(basename(real))) ?? "")];
}

function builtPages(output: Output, pipeline: Pipeline, files: PublishedFile[] = []): BuiltPage[] {
  const settings = settingsOf(pipeline, sglangCookbook.id);
  const options = { notes: settings.notes, published: files.flatMap(({ cookbook }) => cookbook.cells) };
  return selectLanes(output, settings).pages.map((page) => buildPage(page, output, NEWEST_DIALECT, options));
}

/** The output as it would read back after an export over `files`. Unattributed lanes stay, so that they can be compared. */
export function asCookbook(output: Output, pipeline: Pipeline, files?: PublishedFile[]): Output {
  const cookbooks = builtPages(output, pipeline, files).map(({ cookbook }) => cookbook);
  return { ...outputOf(cookbooks), repoUrl: output.repoUrl, pin: output.pin };
}

/** Gives a command set's processes as the newest component shows them, if the export would offer it. */
export function shownInCookbook(output: Output, pipeline: Pipeline): ShownProcesses {
  const shown = new Map<string, Process[]>();
  const keyOf = (...place: unknown[]): string => JSON.stringify(place);
  for (const { cookbook, deployments } of builtPages(output, pipeline)) {
    for (const [index, cell] of cookbook.cells.entries()) {
      for (const selection of cell.points.flatMap((point) => selectionsOf(cell, point))) {
        const blocks = withRouterTranslated(tierBlocks(selection, cookbook, NEWEST_DIALECT));
        shown.set(
          keyOf(deployments[index]?.first.deploymentId, selection.point.concs, selection.router, selection.kv),
          blocks.map(({ kind, cmd, args, env }) => ({ kind, cmd, args, env, count: 1, removed: [] })),
        );
      }
    }
  }
  return ({ deploymentId, concs, router, kv }) => shown.get(keyOf(deploymentId, concs, router, kv));
}
