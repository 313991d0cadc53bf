import { few } from "../../model/plain-text.ts";
import { link } from "../../report/markdown-text.ts";

/** GitHub's limit for a pull request's body, and for a comment. */
export const BODY_LIMIT = 65_536;
const TITLES_NAMED = 8;
const MAX_TITLE = 100;
/** For the note's own words, and the lines that close what is open. */
const ROOM_FOR_WORDS = 200;

/** The lines that end the code block and the folds that are still open. */
function closingLines(lines: string[]): string[] {
  let fence: string | undefined;
  let folds = 0;
  for (const line of lines) {
    const mark = /^ *(`{3,})[^`]*$/.exec(line)?.[1];
    if (fence) fence = mark && mark.length >= fence.length ? undefined : fence;
    else if (mark) fence = mark;
    else folds += Number(line.startsWith("<details")) - Number(line.startsWith("</details>"));
  }
  return [...(fence ? [fence] : []), ...Array.from({ length: folds }, () => "\n</details>")];
}

/** Names the sections that do not fit whole. Their titles are Markdown already. */
function cutNote(lines: string[], kept: number, restUrl: string): string {
  const isTitle = (line: string): boolean => line.startsWith("### ");
  const cutAt = Math.max(lines.slice(0, kept + 1).findLastIndex(isTitle), 0);
  const titles = lines.slice(cutAt).flatMap((line) => (isTitle(line) && line.length < MAX_TITLE ? line.slice(4) : []));
  const missing = titles.length > 0 ? ` Incomplete or missing here: ${few(titles, TITLES_NAMED)}.` : "";
  return `**This was cut to fit.**${missing} ${link("Read the whole report", restUrl)}.`;
}

/** Cuts between lines: half a line could leave upstream's text outside the code span that keeps it inert. */
export function fitBody(markdown: string, restUrl: string): string {
  if (markdown.length <= BODY_LIMIT) return markdown;
  const room = BODY_LIMIT - 2 * (restUrl.length + TITLES_NAMED * MAX_TITLE + ROOM_FOR_WORDS);
  const lines = markdown.slice(0, room).split("\n").slice(0, -1);
  const note = cutNote(markdown.split("\n"), lines.length, restUrl);
  return [note, "", ...lines, ...closingLines(lines), "", note].join("\n");
}
