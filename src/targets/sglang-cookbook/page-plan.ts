import type { Page } from "../../model/page.ts";
import { printable } from "../../model/plain-text.ts";
import { diffOutputs } from "../../report/diff.ts";
import { diffText } from "../../report/diff-text.ts";
import type { ExportRequest, Refusal } from "../target.ts";
import type { Cookbook } from "./cookbook.ts";
import { type DataFile, dataFileText, type Owner, ownerOf, parseDataFile, plainText } from "./data-file.ts";
import type { CookbookDialect } from "./dialect.ts";
import { acceptedText, setApart } from "./differences.ts";
import { encode } from "./encode.ts";
import { buildPage } from "./from-page.ts";
import { replacedLines } from "./replaced-lines.ts";
import { outputOf } from "./to-output.ts";
import { type Verification, verify } from "./verify.ts";

// What becomes of one page's data file.

export interface WrittenFile {
  path: string;
  text: string;
  cookbook: Cookbook;
  verification: Verification;
}

interface PagePlan {
  /** Absent where the checkout's file is left alone. */
  file?: WrittenFile;
  conflict?: string;
  remark?: string;
  refused: Refusal[];
}

interface Existing extends DataFile {
  text: string;
  owner: Owner;
}

/** A file that would change only in the pinned commit stays as it is. */
function textFor(cookbook: Cookbook, dialect: CookbookDialect, existing: Existing | undefined): string {
  const stored = encode(cookbook, dialect, existing?.stored.envs);
  const atOldPin =
    existing && dataFileText({ ...stored, source: { ...stored.source, main: existing.stored.source.main } });
  return existing && atOldPin === plainText(existing.text) ? existing.text : dataFileText(stored);
}

function takeOver(
  existing: Existing,
  file: WrittenFile,
  { options: { force, adopt }, settings }: ExportRequest,
): Partial<PagePlan> {
  const { path, text, cookbook } = file;
  if (existing.owner === "edited") {
    const lines = replacedLines(plainText(existing.text), text).join("\n");
    const loss = `${path} was edited outside this tool. Writing it replaces these lines:\n${lines}`;
    return force ? { remark: loss } : { conflict: `${loss}\nMove the edit to pipeline/, or give it up with --force.` };
  }
  if (existing.owner !== "previous") return {};
  const whole = diffOutputs(outputOf([existing.cookbook]), outputOf([cookbook]));
  const { diff: rest, accepted } = setApart(whole, { rules: settings.differences ?? [] });
  const diff = `${diffText(rest)}${acceptedText(accepted)}`.trimEnd();
  const change = `${path} is the previous generator's. Taking it over makes this difference:\n${diff}`;
  return adopt ? { remark: change } : { conflict: `${change}\nTake it over with --adopt.` };
}

function leftAlone(path: string, reason: string, refused: Refusal[] = []): PagePlan {
  return { remark: `Left alone: ${path}. ${printable(reason)}`, refused };
}

function refuseAll({ id, lanes }: Page, reason: string): PagePlan {
  return { refused: lanes.map(({ key }) => ({ page: id, lane: key, reason })) };
}

function writtenFile(
  page: Page,
  { output, settings }: ExportRequest,
  path: string,
  dialect: CookbookDialect,
  existing?: Existing,
): PagePlan {
  const { cookbook, deployments, refused } = buildPage(page, output, dialect, {
    notes: settings.notes,
    published: existing?.cookbook.cells,
  });
  if (deployments.length === 0) return { refused };
  const text = textFor(cookbook, dialect, existing);
  const decoded = parseDataFile(text, path).cookbook;
  return { file: { path, text, cookbook: decoded, verification: verify(deployments, decoded, dialect) }, refused };
}

export async function planPage(
  page: Page,
  path: string,
  dialect: CookbookDialect,
  request: ExportRequest,
): Promise<PagePlan> {
  const text = await request.checkout.read(path);
  if (text === undefined) return writtenFile(page, request, path, dialect);
  if (page.frozen) return leftAlone(path, `Its page is frozen: ${page.frozen}`);
  const owner = ownerOf(text);
  if (owner === "separate") {
    return refuseAll(
      page,
      `${path} has no generator's header, so someone else maintains it. Delete it, or name another file in pipeline/targets.yaml.`,
    );
  }
  const existing = { ...parseDataFile(text, path), text, owner };
  const { file, refused } = writtenFile(page, request, path, dialect, existing);
  const shown = new Set(existing.cookbook.cells.map((cell) => cell.configKey));
  const needed = [...request.refused, ...refused].find(({ lane }) => shown.has(lane));
  if (needed) return leftAlone(path, `It shows ${needed.lane}, which is refused and would be lost.`, refused);
  return { file, refused, ...(file && takeOver(existing, file, request)) };
}
