import { UsageError } from "../../model/errors.ts";
import { counted, printable } from "../../model/plain-text.ts";
import type { Diff } from "../../model/report.ts";
import { attemptSync, valueIfOk } from "../../model/result.ts";
import { diffOutputs } from "../../report/diff.ts";
import { blocks, bullets, code, codeBlock, escapeText, foldedIfLong, section } from "../../report/markdown-text.ts";
import type { CheckoutFiles } from "../target.ts";
import type { Cookbook } from "./cookbook.ts";
import { parseDataFile } from "./data-file.ts";
import { changedLinks } from "./deep-links.ts";
import type { WrittenFile } from "./page-plan.ts";
import { outputOf } from "./to-output.ts";
import { sumOfRewrites } from "./verify.ts";

// What a reviewer should know of an export, for the terminal and for the pull request.

interface ReviewSection {
  title: string;
  lead: string;
  /** A subject is a name, such as a lane's key. */
  items: { subject?: string; text: string }[];
}

interface CookbookReview {
  diff: Diff;
  sections: ReviewSection[];
}

/** A malformed committed file is skipped: it has been replaced since, and no link into it could have worked. */
async function committedCookbook(path: string, committed: CheckoutFiles): Promise<Cookbook | undefined> {
  const text = await committed.read(path);
  return text === undefined ? undefined : valueIfOk(attemptSync(() => parseDataFile(text, path), UsageError))?.cookbook;
}

function linkSection(files: WrittenFile[], before: (Cookbook | undefined)[]): ReviewSection {
  const items = files.flatMap(({ cookbook }, index) => {
    const old = before[index];
    const changes = old ? changedLinks(old, cookbook) : [];
    return changes.map(({ query, change }) => ({ subject: query, text: `${cookbook.model}. ${change}` }));
  });
  const lead = items.length > 0 ? "These deep links change their meaning:" : "No deep link changes its meaning.";
  return { title: "Deep links", lead, items };
}

function verificationSection(files: WrittenFile[]): ReviewSection {
  const results = files.map(({ verification }) => verification);
  const total = results.reduce((sum, { commandSets }) => sum + commandSets, 0);
  const identical = results.reduce((sum, each) => sum + each.identical, 0);
  const items = results
    .flatMap(({ deviations }) => deviations)
    .map(({ lane, variants, concs, difference }) => ({
      subject: lane,
      text: `${variants.join(", ")} at c${concs.join(", c")}: ${difference}`,
    }));
  const summary = `${identical} of ${counted(total, "command set")} decode to ours, and every submitted one is among them.`;
  const rest = items.length > 0 ? " The component derives the rest by itself, and in its version:" : "";
  return { title: "Decoded again", lead: summary + rest, items };
}

function translationSections(files: WrittenFile[]): ReviewSection[] {
  const results = files.map(({ verification }) => verification);
  const translated = results.reduce((sum, each) => sum + each.translated, 0);
  const items = sumOfRewrites(results.flatMap(({ rewrites }) => rewrites)).map(({ change, submitted, derived }) => ({
    text: `${change} (${submitted} submitted, ${derived} derived)`,
  }));
  const lead = `The page shows ${counted(translated, "command set")} with sgl-router in place of the Python router. There:`;
  return translated > 0 ? [{ title: "Router translation", lead, items }] : [];
}

export async function reviewOf(files: WrittenFile[], committed: CheckoutFiles): Promise<CookbookReview> {
  const before = await Promise.all(files.map(({ path }) => committedCookbook(path, committed)));
  return {
    diff: diffOutputs(
      outputOf(before.filter((cookbook) => cookbook !== undefined)),
      outputOf(files.map(({ cookbook }) => cookbook)),
    ),
    sections:
      files.length > 0 ? [linkSection(files, before), verificationSection(files), ...translationSections(files)] : [],
  };
}

export function reviewParagraphs({ sections }: CookbookReview): string[] {
  return sections.map(({ lead, items }) =>
    [lead, ...items.map(({ subject, text }) => `  ${printable(subject ? `${subject}  ${text}` : text)}`)].join("\n"),
  );
}

/** `advice` is the terminal's: a scheduled export has no other reader than the pull request's. */
export function reviewMarkdown({ sections }: CookbookReview, advice: string[]): string {
  const parts = sections.map(({ title, lead, items }) => {
    const list = bullets(items.map(({ subject, text }) => `${subject ? `${code(subject)}: ` : ""}${escapeText(text)}`));
    return section(title, lead, foldedIfLong(items.length, counted(items.length, "item"), list));
  });
  const edits = advice.map((text) => codeBlock("text", text.split("\n").map(printable)));
  return blocks(section("Pages to edit by hand", ...edits), ...parts);
}
