// What a reviewer should know of an export, for the terminal and for the pull request.
import { UsageError } from "../../model/errors.ts";
import { counted, printable } from "../../model/plain-text.ts";
import { diffOutputs } from "../../report/diff.ts";
import { diffMarkdown } from "../../report/diff-markdown.ts";
import { blocks, bullets, code, escapeText, foldedIfLong, section } from "../../report/markdown-text.ts";
import type { Files } from "../target.ts";
import type { Cookbook } from "./cookbook.ts";
import { parseDataFile } from "./data-file.ts";
import { changedLinks } from "./links.ts";
import type { WrittenFile } from "./page-plan.ts";
import { outputOf } from "./to-output.ts";

interface Section {
  title: string;
  lead: string;
  items: { subject: string; text: string }[];
}

interface Review {
  before: Cookbook[];
  after: Cookbook[];
  sections: Section[];
}

/** A committed file that is malformed has been replaced since, and no link led into it. */
async function committedCookbook(path: string, committed: Files): Promise<Cookbook | undefined> {
  const text = await committed.read(path);
  try {
    return text === undefined ? undefined : parseDataFile(text, path).cookbook;
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}

function linkSection(files: WrittenFile[], before: (Cookbook | undefined)[]): Section {
  const items = files.flatMap(({ cookbook }, index) => {
    const old = before[index];
    const changes = old ? changedLinks(old, cookbook) : [];
    return changes.map(({ query, change }) => ({ subject: query, text: `${cookbook.model}. ${change}` }));
  });
  const lead = items.length > 0 ? "These deep links change their meaning:" : "No deep link changes its meaning.";
  return { title: "Deep links", lead, items };
}

function verificationSection(files: WrittenFile[]): Section {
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

export async function reviewOf(files: WrittenFile[], committed: Files): Promise<Review> {
  const before = await Promise.all(files.map(({ path }) => committedCookbook(path, committed)));
  return {
    before: before.filter((cookbook) => cookbook !== undefined),
    after: files.map(({ cookbook }) => cookbook),
    sections: files.length > 0 ? [linkSection(files, before), verificationSection(files)] : [],
  };
}

export function reviewParagraphs({ sections }: Review): string[] {
  return sections.map(({ lead, items }) =>
    [lead, ...items.map(({ subject, text }) => `  ${printable(`${subject}  ${text}`)}`)].join("\n"),
  );
}

export function reviewMarkdown({ before, after, sections }: Review, repoUrl: string): string {
  const parts = sections.map(({ title, lead, items }) => {
    const list = bullets(items.map(({ subject, text }) => `${code(subject)}: ${escapeText(text)}`));
    return section(title, lead, foldedIfLong(items.length, counted(items.length, "item"), list));
  });
  return blocks(diffMarkdown(diffOutputs(outputOf(before), outputOf(after)), repoUrl), ...parts);
}
