import { isScalar } from "yaml";
import { bareLines, indentOf, type RecipeFile, rootEntry } from "./recipe-file.ts";

/** A heading and what follows it, up to the next of its level or above. Lines are those of the file. */
export interface GuideSection {
  level: number;
  title: string;
  start: number;
  /** After its last line that is not blank. */
  end: number;
}

/** A subsection of ours: from its heading to the mark that closes it. */
export interface Marked extends GuideSection {
  lane: string;
  kind: string;
  fingerprint: string;
  lines: string[];
}

export interface GuideOutline {
  indent: string;
  end: number;
  sections: GuideSection[];
  marked: Marked[];
}

const MARK = /^\[agentx-mirror\]: #(\w+) "(\w+) (\S+)"\s*$/;

/** A link definition, which Markdown does not show. An HTML comment would appear as text. */
export function markLine(fingerprint: string, kind: string, lane: string): string {
  return `[agentx-mirror]: #${fingerprint} "${kind} ${lane.replace(/[^\w.-]/g, "_")}"`;
}

/** The lines outside fenced code. The others are blanked. */
function proseOf(lines: string[]): string[] {
  let open = "";
  return lines.map((line) => {
    const [, fence = "", rest = ""] = line.match(/^ {0,3}(`{3,}|~{3,})(.*)$/) ?? [];
    const wasOpen = open !== "";
    if (!wasOpen && !rest.includes("`")) open = fence;
    else if (wasOpen && fence.startsWith(open) && rest.trim() === "") open = "";
    return wasOpen || open ? "" : line;
  });
}

function sectionsOf(lines: string[], prose: string[]): GuideSection[] {
  const headings = prose.flatMap((line, start) => {
    const [, hashes, title = ""] = line.match(/^(#{1,3}) +(.*)$/) ?? [];
    return hashes ? [{ level: hashes.length, title: title.trim(), start }] : [];
  });
  return headings.map((heading) => {
    const next = headings.find(({ start, level }) => start > heading.start && level <= heading.level);
    return { ...heading, end: lines.slice(0, next?.start).findLastIndex((line) => line.trim() !== "") + 1 };
  });
}

/** Undefined unless the guide is a literal block, the one form whose lines are those of its Markdown. */
export function outlineOf(file: RecipeFile): GuideOutline | undefined {
  const guide = rootEntry(file, "guide");
  if (!guide || !isScalar(guide.value) || guide.value.type !== "BLOCK_LITERAL") return undefined;
  const first = file.lines.slice(guide.start + 1, guide.end).find((line) => line.trim() !== "");
  const ownIndent = indentOf(file.recipe.guide?.replace(/^\s*\n/, ""));
  const indent = first ? indentOf(first).slice(ownIndent.length) : `${guide.indent}  `;
  const end =
    file.lines
      .slice(0, guide.end)
      .findLastIndex((line, at) => at === guide.start || (line.startsWith(indent) && line.trim() !== "")) + 1;
  const lines = bareLines(file.lines.slice(0, end), indent).map((line, at) => (at > guide.start ? line : ""));
  const prose = proseOf(lines);
  const sections = sectionsOf(lines, prose);
  const marked = prose.flatMap((line, at) => {
    const [, fingerprint, kind = "", lane = ""] = line.match(MARK) ?? [];
    const section = sections.findLast(({ start }) => start < at);
    if (!fingerprint || !section) return [];
    return [{ ...section, end: at + 1, lane, kind, fingerprint, lines: lines.slice(section.start, at) }];
  });
  return { indent, end, sections, marked };
}
