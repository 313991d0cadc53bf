import { posix } from "node:path";
import { groupBy, unique } from "../../model/collections.ts";
import { UsageError } from "../../model/errors.ts";
import { counted, printable } from "../../model/plain-text.ts";
import { attempt, valueIfOk } from "../../model/result.ts";
import { isRecord, sameData } from "../../model/same-data.ts";
import { blocks, bullets, code, escapeText, foldedIfLong, section } from "../../report/markdown-text.ts";
import type { CheckoutFiles } from "../target.ts";
import { outlineOf } from "./file/outline.ts";
import { parseRecipeFile, type RecipeFile } from "./file/recipe-file.ts";
import type { FilePlan } from "./file-plan.ts";
import type { LanePresets } from "./presets/presets.ts";
import { pointNames } from "./wording.ts";

interface RecipesSection {
  title: string;
  isPath?: boolean;
  /** Plain text. */
  items: string[];
}

interface RecipesReview {
  /** In Markdown. */
  summary: string;
  /** The lanes, by `source.key`, whose presets differ from the committed ones. */
  changedLanes: string[];
  sections: RecipesSection[];
}

/** A preset that differs from the committed one. It has no fields on the side that lacks it. */
interface PresetChange {
  key: string;
  verb: string;
  old: Fields;
  next: Fields;
}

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

function presetChanges(before: RecipeFile | undefined, after: RecipeFile): PresetChange[] {
  const [old, next] = [fieldsOf(before?.data.presets), fieldsOf(after.data.presets)];
  return differingKeys(old, next).map((key) => ({
    key,
    verb: verbOf(old[key], next[key]),
    old: fieldsOf(old[key]),
    next: fieldsOf(next[key]),
  }));
}

function presetItem({ key, verb, old, next }: PresetChange): string {
  const [oldPoints, points] = [fieldsOf(old.points), fieldsOf(next.points)];
  const head = `${verb} the preset \`${key}\``;
  if (verb === "Removed") return `${head}.`;
  if (verb === "Added") return `${head}, with ${counted(Object.keys(points).length, "point")}: ${next.description}`;
  const byVerb = groupBy(differingKeys(oldPoints, points), (id) => verbOf(oldPoints[id], points[id]).toLowerCase());
  const fields = differingKeys(old, next).filter((field) => field !== "points");
  const parts = [fields.join(", "), ...[...byVerb].map(([verb, ids]) => `${verb} ${ids.join(", ")}`)];
  return `${head}: ${parts.filter(Boolean).join("; ")}.`;
}

function subsectionsIn(file: RecipeFile | undefined): Fields {
  const marked = (file && outlineOf(file)?.marked) ?? [];
  return Object.fromEntries(marked.map(({ title, lines }) => [title, lines]));
}

function guideItems(before: RecipeFile | undefined, after: RecipeFile): string[] {
  const [old, next] = [subsectionsIn(before), subsectionsIn(after)];
  return [...groupBy(differingKeys(old, next), (title) => verbOf(old[title], next[title]))].map(
    ([verb, titles]) => `${verb} ${titles.map((title) => `"${title}"`).join(", ")} in the guide.`,
  );
}

/** Links to a point that is removed open another, so the summary counts those too. */
function summaryItem(path: string, changes: PresetChange[]): string {
  const counts = [...groupBy(changes, ({ verb }) => verb)].map(
    ([verb, same]) => `${counted(same.length, "preset")} ${verb.toLowerCase()}`,
  );
  const lost = changes.flatMap(({ old, next }) =>
    Object.keys(fieldsOf(old.points)).filter((id) => !Object.hasOwn(fieldsOf(next.points), id)),
  );
  const loss = lost.length > 0 ? [`**${counted(lost.length, "point")} removed**`] : [];
  return `${code(path)}: ${[...counts, ...loss].join(", ") || "only the guide changes"}.`;
}

/** Undefined for a file that is new, or that was malformed and has been repaired since. */
async function committedFile({ path }: RecipeFile, committed: CheckoutFiles): Promise<RecipeFile | undefined> {
  return valueIfOk(await attempt(async () => parseRecipeFile(path, (await committed.read(path)) ?? ""), UsageError));
}

function differenceItems({ differences }: FilePlan): string[] {
  const pairs = [...differences].flatMap(([key, texts]) => texts.map((text) => ({ key, text })));
  return [...groupBy(pairs, ({ text }) => text)].map(
    ([text, group]) => `${group.map(({ key }) => `\`${key}\``).join(", ")}: ${text}`,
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
    plans.map(async (plan) => {
      const before = await committedFile(plan.file, committed);
      const [presets, guide] = [presetChanges(before, plan.file), guideItems(before, plan.file)];
      return { plan, path: plan.file.path, presets, items: [...presets.map(presetItem), ...guide] };
    }),
  );
  const keys = files.flatMap(({ presets }) => presets).map(({ old, next }) => fieldsOf(next.source ?? old.source).key);
  const sections = [
    ...files.map(({ plan, path, items }) => ({ title: path, isPath: true, items: [...items, ...plan.remarks] })),
    { title: "Points without a preset", items: lanes.flatMap(omissionItems) },
    // Recipes can have presets of the same key, so each has its own list.
    ...files.map(({ plan, path }) => ({
      title: `Where the builder's page of ${posix.basename(path, ".yaml")} differs from the lane`,
      items: differenceItems(plan),
    })),
  ];
  const changed = files.filter(({ items }) => items.length > 0);
  return {
    summary: bullets(changed.map(({ path, presets }) => summaryItem(path, presets))),
    changedLanes: unique(keys.filter((key) => typeof key === "string")),
    sections: sections.filter(({ items }) => items.length > 0),
  };
}

export function reviewParagraphs({ sections }: RecipesReview): string[] {
  return sections.map(({ title, items }) =>
    [`${title}:`, ...items.map((item) => `  ${item}`)].map(printable).join("\n"),
  );
}

export function reviewMarkdown({ sections }: RecipesReview): string {
  const parts = sections.map(({ title, isPath, items }) =>
    section(
      isPath ? code(title) : escapeText(title),
      foldedIfLong(items.length, counted(items.length, "item"), bullets(items.map(escapeText))),
    ),
  );
  return blocks(...parts);
}
