import { lookUp } from "../../model/collections.ts";
import { UsageError } from "../../model/errors.ts";
import type { Page } from "../../model/page.ts";
import type { TargetSettings } from "../../model/pipeline/targets.ts";
import type { CheckoutFiles } from "../target.ts";
import { ownerOf } from "./data-file.ts";

export const SNIPPETS = "docs/src/snippets";
export const COMPONENT = `${SNIPPETS}/_agentx.jsx`;
const DATA_FOLDER = `${SNIPPETS}/agentx`;
const PAGES_FOLDER = "docs/cookbook";
const DATA_PATH = /^(?:\w[\w.-]*\/)*\w[\w.-]*\.jsx$/;

/** The text of every data file that this tool or the previous generator wrote, by path. */
export async function generatedFiles(files: CheckoutFiles): Promise<Map<string, string>> {
  const paths = files.list(DATA_FOLDER).filter((path) => path.endsWith(".jsx"));
  const texts = await Promise.all(paths.map(async (path) => [path, (await files.read(path)) ?? ""] as const));
  return new Map(texts.filter(([, text]) => ownerOf(text) !== "separate"));
}

function pathSegment(text: string): string {
  return text.replace(/[^\w.]+/g, "-").replace(/^\W+|\W+$/g, "") || "model";
}

/** A GPU vendor's checkpoint is a quantised copy, so another one names the model's maker. */
function defaultPath({ title, lanes }: Page): string {
  const owners = lanes.flatMap(({ points }) => points.map(({ checkpoint }) => checkpoint.split("/")[0] ?? "")).sort();
  const maker = owners.find((owner) => lanes.every(({ vendor }) => vendor !== owner.toLowerCase())) ?? owners[0];
  return `${DATA_FOLDER}/${pathSegment(maker ?? "")}/${pathSegment(title.toLowerCase())}.jsx`;
}

function holdsPage(text: string, { id }: Page): boolean {
  const stated = /^ "page": (".*"),/m.exec(text)?.[1];
  return stated
    ? stated === JSON.stringify(id)
    : text.includes(`"configKey": ${JSON.stringify(`${id}-`).slice(0, -1)}`);
}

/** The file that the settings name, else the one that holds the page already, else a new one. */
function dataPathOf(page: Page, { files = {} }: TargetSettings, generated: Map<string, string>): string {
  const named = lookUp(files, page.id);
  if (named === undefined) return [...generated].find(([, text]) => holdsPage(text, page))?.[0] ?? defaultPath(page);
  if (DATA_PATH.test(named)) return `${DATA_FOLDER}/${named}`;
  throw new UsageError(
    `pipeline/targets.yaml: files.${page.id} is ${JSON.stringify(named)}. Give a path below ${DATA_FOLDER}, such as org/model.jsx.`,
  );
}

export async function pagesByPath(
  pages: Page[],
  settings: TargetSettings,
  checkout: CheckoutFiles,
): Promise<Map<string, Page>> {
  const generated = await generatedFiles(checkout);
  const byPath = new Map<string, Page>();
  for (const page of pages) {
    const path = dataPathOf(page, settings, generated);
    const rival = byPath.get(path);
    if (rival) {
      throw new UsageError(
        `The pages ${rival.id} and ${page.id} would both be ${path}. Name their files in pipeline/targets.yaml.`,
      );
    }
    byPath.set(path, page);
  }
  return byPath;
}

/** The lines to add for each of these data files that no page imports. */
export async function mdxAdvice(paths: string[], checkout: CheckoutFiles): Promise<string[]> {
  if (paths.length === 0) return [];
  const mdxPaths = checkout.list(PAGES_FOLDER).filter((path) => path.endsWith(".mdx"));
  const mdx = (await Promise.all(mdxPaths.map((path) => checkout.read(path)))).join("\n");
  const importPath = (path: string): string => path.replace(/^docs/, "");
  return paths
    .filter((path) => !mdx.includes(importPath(path)))
    .map((path) =>
      [
        `No page imports ${path} yet. On the model's page in ${PAGES_FOLDER}, give <Deployment> the prop`,
        'agenticLink="agentic-long-context-deployment", and add:',
        "",
        "## Agentic Long-Context Deployment",
        "",
        `import { AgentX } from "${importPath(COMPONENT)}";`,
        `import { agentx } from ${JSON.stringify(importPath(path))};`,
        "",
        "<AgentX data={agentx} />",
      ].join("\n"),
    );
}
