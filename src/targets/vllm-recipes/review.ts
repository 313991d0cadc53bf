import { groupBy, unique } from "../../model/collections.ts";
import { UsageError } from "../../model/errors.ts";
import { counted, printable } from "../../model/plain-text.ts";
import { isRecord, sameData } from "../../model/same-data.ts";
import { blocks, bullets, code, escapeText, section } from "../../report/markdown-text.ts";
import type { CheckoutFiles } from "../target.ts";
import { outlineOf } from "./file/outline.ts";
import { parseRecipeFile, type RecipeFile } from "./file/recipe-file.ts";
import type { FilePlan } from "./file-plan.ts";
import type { LanePresets } from "./presets/presets.ts";
import { pointNames } from "./wording.ts";

/** What a reviewer should know, as plain text under titles. */
type RecipesReview = { title: string; isPath?: boolean; items: string[] }[];

type Fields = Record<string, unknown>;

function fieldsOf(value: unknown): Fields {
  return isRecord(value) ? value : {};
}

function differingKeys(before: Fields, after: Fields): string[] {
  return unique([...Object.keys(after), ...Object.keys(before)]).filter((key) => !sameData(before[key], after[key]));
}

function verbOf(before: unknown, after: unknown): string {
  if (before === undefined) return "Added";
  return after === undefined ? "Removed" : "Changed";
}

function presetChange(key: string, before: unknown, after: unknown): string {
  const [old, next] = [fieldsOf(before), fieldsOf(after)];
  const [oldPoints, points] = [fieldsOf(old.points), fieldsOf(next.points)];
  const head = `${verbOf(before, after)} the preset \`${key}\``;
  if (!after) return `${head}.`;
  if (!before) return `${head}, with ${counted(Object.keys(points).length, "point")}: ${next.description}`;
  const byVerb = groupBy(differingKeys(oldPoints, points), (id) => verbOf(oldPoints[id], points[id]).toLowerCase());
  const fields = differingKeys(old, next).filter((field) => field !== "points");
  const parts = [fields.join(", "), ...[...byVerb].map(([verb, ids]) => `${verb} ${ids.join(", ")}`)];
  return `${head}: ${parts.filter(Boolean).join("; ")}.`;
}

function subsectionsIn(file: RecipeFile | undefined): Fields {
  const marked = (file && outlineOf(file)?.marked) ?? [];
  return Object.fromEntries(marked.map(({ title, lines }) => [title, lines]));
}

function changesOf(before: RecipeFile | undefined, after: RecipeFile): string[] {
  const [old, next] = [fieldsOf(before?.data.presets), fieldsOf(after.data.presets)];
  const [oldGuide, guide] = [subsectionsIn(before), subsectionsIn(after)];
  return [
    ...differingKeys(old, next).map((key) => presetChange(key, old[key], next[key])),
    ...differingKeys(oldGuide, guide).map(
      (title) => `${verbOf(oldGuide[title], guide[title])} "${title}" in the guide.`,
    ),
  ];
}

/** Undefined for a file that is new, or that was malformed and has been repaired since. */
async function committedFile({ path }: RecipeFile, committed: CheckoutFiles): Promise<RecipeFile | undefined> {
  try {
    return parseRecipeFile(path, (await committed.read(path)) ?? "");
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}

/** The lanes, by `source.key`, whose presets differ from the committed ones. */
export async function changedLanesOf(plans: FilePlan[], committed: CheckoutFiles): Promise<string[]> {
  const keys = plans.map(async ({ file }) => {
    const [old, next] = [fieldsOf((await committedFile(file, committed))?.data.presets), fieldsOf(file.data.presets)];
    return differingKeys(old, next).map((key) => fieldsOf(fieldsOf(next[key] ?? old[key]).source).key);
  });
  return unique((await Promise.all(keys)).flat().filter((key) => typeof key === "string"));
}

function differenceItems(plans: FilePlan[]): string[] {
  const pairs = plans.flatMap(({ differences }) =>
    [...differences].flatMap(([key, texts]) => texts.map((text) => ({ key, text }))),
  );
  return [...groupBy(pairs, ({ text }) => text)].map(
    ([text, group]) => `${unique(group.map(({ key }) => `\`${key}\``)).join(", ")}: ${text}`,
  );
}

function omissionItems({ lane, omitted }: LanePresets): string[] {
  return [...groupBy(omitted, ({ reason }) => reason)].map(
    ([reason, group]) => `\`${lane.key}\`, ${pointNames(group.map(({ point }) => point))}: ${reason}.`,
  );
}

export async function reviewOf(
  plans: FilePlan[],
  lanes: LanePresets[],
  committed: CheckoutFiles,
): Promise<RecipesReview> {
  const files = await Promise.all(
    plans.map(async ({ file, remarks }) => ({
      title: file.path,
      isPath: true,
      items: [...changesOf(await committedFile(file, committed), file), ...remarks],
    })),
  );
  return [
    ...files,
    { title: "Points without a preset", items: lanes.flatMap(omissionItems) },
    { title: "Where the builder's page differs from the lane", items: differenceItems(plans) },
  ].filter(({ items }) => items.length > 0);
}

export function reviewParagraphs(review: RecipesReview): string[] {
  return review.map(({ title, items }) => [`${title}:`, ...items.map((item) => `  ${item}`)].map(printable).join("\n"));
}

export function reviewMarkdown(review: RecipesReview): string {
  return blocks(
    ...review.map(({ title, isPath, items }) => section(isPath ? code(title) : title, bullets(items.map(escapeText)))),
  );
}
