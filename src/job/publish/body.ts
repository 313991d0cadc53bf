import { link } from "../../report/markdown-text.ts";

/** GitHub's limit for a pull request's body, and for a comment. */
export const BODY_LIMIT = 65_536;
const ROOM_FOR_CLOSING = 200;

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

/** Cuts between lines: half a line could leave upstream's text outside the code span that keeps it inert. */
export function fitBody(markdown: string, restUrl: string): string {
  if (markdown.length <= BODY_LIMIT) return markdown;
  const note = `**This was cut to fit.** ${link("Read the whole report", restUrl)}.`;
  const start = markdown.slice(0, BODY_LIMIT - note.length - ROOM_FOR_CLOSING);
  const lines = start.split("\n").slice(0, -1);
  return [...lines, ...closingLines(lines), "", note].join("\n");
}
