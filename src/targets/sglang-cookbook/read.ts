// A cookbook as one side of a diff.
import { existsSync, statSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { UsageError } from "../../model/errors.ts";
import type { Output } from "../../model/page.ts";
import type { Pipeline } from "../../model/pipeline/index.ts";
import { filesOf } from "../checkout.ts";
import { selectLanes, settingsOf } from "../select.ts";
import { parseDataFile } from "./data-file.ts";
import { NEWEST_DIALECT } from "./dialect.ts";
import { buildPage } from "./from-page.ts";
import { sglangCookbook } from "./index.ts";
import { generatedFiles, SNIPPETS } from "./paths.ts";
import { outputOf } from "./to-output.ts";

export function isCookbook(path: string): boolean {
  return path.endsWith(".jsx") || existsSync(join(path, SNIPPETS));
}

/** One data file, or the generated files of a checkout. They are parsed, never run. */
export async function readCookbook(path: string): Promise<Output> {
  if (!existsSync(path)) throw new UsageError(`${path} does not exist. Give a checkout of SGLang, or a data file.`);
  if (statSync(path).isDirectory()) {
    const files = await generatedFiles(filesOf(path));
    return outputOf([...files].map(([file, text]) => parseDataFile(text, join(path, file)).cookbook));
  }
  const real = await realpath(path);
  const text = await filesOf(dirname(real)).read(basename(real));
  return outputOf([parseDataFile(text ?? "", path).cookbook]);
}

/** What `readCookbook` would give after exporting this output. Unattributed lanes stay, so that they can be compared. */
export function asCookbook(output: Output, pipeline: Pipeline): Output {
  const { pages } = selectLanes(output, settingsOf(pipeline, sglangCookbook.id));
  const cookbooks = pages.map((page) => buildPage(page, output, NEWEST_DIALECT).cookbook);
  return { ...outputOf(cookbooks), repoUrl: output.repoUrl, pin: output.pin };
}
