import { printable } from "../../model/plain-text.ts";

const WIDTH = 112;

/** Comment lines that hold the text as it is. */
export function commentOut(text: string, indent = ""): string[] {
  return text.split(/\r?\n/).map((line) => `# ${indent}${printable(line.replaceAll("\t", "  "))}`.trimEnd());
}

/** A wrapped paragraph, with later lines hanging under the end of the lead. */
export function comment(text: string, lead = ""): string[] {
  const lines: string[] = [];
  for (const word of text.split(/\s+/).filter(Boolean)) {
    const last = lines.at(-1);
    if (last !== undefined && lead.length + last.length + word.length < WIDTH) lines.splice(-1, 1, `${last} ${word}`);
    else lines.push(word);
  }
  return lines.flatMap((line, index) => commentOut(line, index === 0 ? lead : " ".repeat(lead.length)));
}

/** Joins the groups that have lines, with a separator line between them. */
export function paragraphs(groups: readonly string[][], separator = ""): string[] {
  return groups.filter((lines) => lines.length > 0).flatMap((lines, index) => (index ? [separator, ...lines] : lines));
}

export function titled(title: string, items: readonly string[]): string[] {
  return items.length === 0 ? [] : [...comment(title), ...items.flatMap((item) => comment(item, "  - "))];
}
