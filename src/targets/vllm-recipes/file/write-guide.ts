import { groupBy } from "../../../model/collections.ts";
import { sameData } from "../../../model/same-data.ts";
import type { Subsection } from "../guide/subsections.ts";
import { type GuideOutline, type GuideSection, type Marked, markLine, outlineOf } from "./outline.ts";
import { conflictText, fingerprint, type Ownership, type Written } from "./ownership.ts";
import { bareLines, type RecipeFile, type Splice, spliced, unwritable } from "./recipe-file.ts";
import { indented } from "./yaml-text.ts";

function requireOutline(file: RecipeFile): GuideOutline {
  const outline = outlineOf(file);
  if (outline) return outline;
  throw unwritable(file.path, "its guide is missing or not a literal block", "Write it as `guide: |` or drop --guide");
}

function linesOf({ title, body, kind, lane }: Subsection): string[] {
  const lines = [`### ${title}`, "", ...body.split("\n"), ""];
  return [...lines, markLine(fingerprint(lines), kind, lane)];
}

function isVersionOf(held: Marked, { kind, lane }: Subsection): boolean {
  return markLine("", held.kind, held.lane) === markLine("", kind, lane);
}

function parentOf({ sections }: GuideOutline, { parent }: Subsection): GuideSection | undefined {
  return sections.find(({ level, title }) => level === 2 && title === parent);
}

/** Finds the subsection that we wrote for this lane, or else someone else's with the same title. */
function placeOf(outline: GuideOutline, subsection: Subsection): Marked | GuideSection | undefined {
  const parent = parentOf(outline, subsection);
  const namesake = outline.sections.find(
    ({ title, start }) =>
      title === subsection.title &&
      parent &&
      start > parent.start &&
      start < parent.end &&
      !outline.marked.some((held) => held.start === start),
  );
  return outline.marked.find((held) => isVersionOf(held, subsection)) ?? namesake;
}

/** Adds subsections at the end of their section. A missing section is created before the references. */
function addition(file: RecipeFile, outline: GuideOutline, siblings: [Subsection, ...Subsection[]]): Splice {
  const lines = siblings.flatMap((subsection) => ["", ...linesOf(subsection)]);
  const parent = parentOf(outline, siblings[0]);
  if (parent) return { start: parent.end, end: parent.end, lines };
  const section = [`## ${siblings[0].parent}`, ...lines];
  const references = outline.sections.find(({ level, title }) => level === 2 && title === "References");
  const start = references?.start ?? outline.end;
  return { start, end: start, lines: file.lines[start - 1]?.trim() === "" ? [...section, ""] : ["", ...section] };
}

/** Removes a subsection with the blank line before it, and our own section too if that leaves it empty. */
function removal(file: RecipeFile, { sections }: GuideOutline, held: Marked): Splice {
  const parent = sections.find(
    ({ title, start, end }) => title.startsWith("AgentX tuning on ") && start === held.start - 2 && end === held.end,
  );
  const { start } = parent && file.lines[held.start - 1]?.trim() === "" ? parent : held;
  return { start: file.lines[start - 1]?.trim() === "" ? start - 1 : start, end: held.end, lines: [] };
}

function conflictsAt(file: RecipeFile, old: Marked | GuideSection, next: string[]): string[] {
  const isOurs = "fingerprint" in old;
  if (isOurs && old.fingerprint === fingerprint(old.lines)) return [];
  const lines = isOurs ? old.lines : bareLines(file.lines.slice(old.start, old.end), "");
  return [conflictText(file.path, `the guide's subsection "${old.title}"`, isOurs, lines, next)];
}

function withSubsections(file: RecipeFile, subsections: Subsection[]): Written {
  const outline = requireOutline(file);
  const replaced = subsections.flatMap((subsection) => {
    const old = placeOf(outline, subsection);
    return old ? [{ old, lines: linesOf(subsection) }] : [];
  });
  const added = groupBy(
    subsections.filter((each) => !placeOf(outline, each)),
    ({ parent }) => parent,
  );
  const splices = [
    ...replaced.map(({ old, lines }) => ({ start: old.start, end: old.end, lines })),
    ...[...added.values()].map((siblings) => addition(file, outline, siblings)),
  ];
  return {
    file: spliced(
      file,
      splices.map((splice) => ({ ...splice, lines: indented(splice.lines, outline.indent) })),
    ),
    conflicts: replaced.flatMap(({ old, lines }) => conflictsAt(file, old, lines)),
  };
}

function requireWritten(before: RecipeFile, after: RecipeFile, subsections: Subsection[]): void {
  const written = outlineOf(after)?.marked ?? [];
  const isComplete = subsections.every((each) =>
    written.some((held) => isVersionOf(held, each) && held.title === each.title),
  );
  if (isComplete && sameData({ ...after.data, guide: "" }, { ...before.data, guide: "" })) return;
  throw unwritable(before.path, "its guide cannot take a subsection; a code fence may be open", "Fix the guide");
}

export function writeGuide(before: RecipeFile, subsections: Subsection[], { governs, force }: Ownership): Written {
  let { file, conflicts } =
    subsections.length > 0 ? withSubsections(before, subsections) : { file: before, conflicts: [] };
  const isRetired = (held: Marked): boolean =>
    governs(held.lane) && !subsections.some((each) => isVersionOf(held, each));
  // From the last, so that the lines of the others stay where they are.
  for (const old of outlineOf(file)?.marked.filter(isRetired).reverse() ?? []) {
    conflicts = [...conflicts, ...conflictsAt(file, old, [])];
    file = spliced(file, [removal(file, requireOutline(file), old)]);
  }
  requireWritten(before, file, subsections);
  return { file, conflicts: force ? [] : conflicts };
}
