import { groupBy } from "../model/collections.ts";
import { commitUrl, pullUrl, runUrl } from "../model/links.ts";
import { printable } from "../model/plain-text.ts";
import { REFERENCE } from "./wording.ts";

/** What GitHub would turn into a mention, a reference, a link, an emoji or a formula, even when escaped. */
const ACTIVE = /@|#\d|\bgh-\d|:\/\/|www\.|:[\w+-]+:|\$/i;
/** Flags, variables and paths. */
const TECHNICAL = /^--\w|^[\w./-]*(?:_|\/[\w-]+\/)[\w./-]*$/;

const MAX_WORD = 300;

/** A list that is longer than this is folded. */
export const FOLD_ABOVE = 12;

/** Any text as one code span. */
export function code(text: string): string {
  // In a table, an odd run of backslashes would undo the escape of a pipe, and end the span.
  const line = printable(text).replace(/\\+\|?/g, (run) => (run.endsWith("|") ? `${run.slice(0, -1)}${run}` : run));
  const longest = longestBacktickRun(line);
  const fence = "`".repeat(longest + 1);
  return longest > 0 || line === "" ? `${fence} ${line} ${fence}` : `${fence}${line}${fence}`;
}

/** The fence is longer than any run of backticks in the lines, so they cannot close it. They must be printable. */
export function codeBlock(language: string, lines: readonly string[]): string {
  const fence = "`".repeat(Math.max(2, longestBacktickRun(lines.join("\n"))) + 1);
  return [`${fence}${language}`, ...lines, fence].join("\n");
}

function longestBacktickRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length), 0);
}

/** Any text as inert prose on one line. Its own `code spans` stay, and flags, variables and active words become code. */
export function escapeText(text: string): string {
  return text
    .trim()
    .replace(/\s+/g, " ")
    .replace(/(?<=^| )(\(?)`([^`]+)`([.,;:)]*)(?= |$)|[^ ]+/g, (word, open, span, close) =>
      span === undefined ? escapeWord(word) : `${open}${code(span)}${close}`,
    )
    .replace(/^[-+=]|^(\d+)([.)])/, (mark, number, dot) => (number ? `${number}\\${dot}` : `\\${mark}`));
}

const REFERENCE_OUTSIDE_CODE = new RegExp(`\\\\.|(\`+)(?!\`).*?(?<!\`)\\1(?!\`)|${REFERENCE.source}`, "g");

/** Like `escapeText`, with links to the pull requests and runs that the text names. */
export function linkedText(text: string, repoUrl: string): string {
  return escapeText(text).replace(REFERENCE_OUTSIDE_CODE, (match, _fence, pr, run) => {
    if (pr) return link(match, pullUrl(repoUrl, Number(pr)));
    return run ? link(match, runUrl(repoUrl, run)) : match;
  });
}

function escapeWord(word: string): string {
  const start = word.startsWith("(") ? 1 : 0;
  let end = word.length;
  while (end > start && ".,;:)".includes(word.charAt(end - 1))) end--;
  const core = word.slice(start, end);
  if (ACTIVE.test(word) || (core.length < MAX_WORD && TECHNICAL.test(core)))
    return `${word.slice(0, start)}${code(core)}${word.slice(end)}`;
  return printable(word).replace(
    /[\\`*_[\]~#]|[<>&]/g,
    (mark) => ({ "<": "&lt;", ">": "&gt;", "&": "&amp;" })[mark] ?? `\\${mark}`,
  );
}

/** `label` is Markdown already. */
export function link(label: string, url: string): string {
  if (!/^https?:\/\//.test(url)) return label;
  return `[${label}](${url.replace(/[\s()<>|\\`]/g, (mark) => `%${mark.charCodeAt(0).toString(16).padStart(2, "0")}`)})`;
}

/** A column without any content is left out. */
export function table(header: string[], rows: string[][]): string {
  if (rows.length === 0) return "";
  const columns = [...header.keys()].filter((column) => rows.some((row) => row[column]));
  const line = (cells: string[]): string =>
    `| ${columns.map((column) => (cells[column] ?? "").replaceAll("|", "\\|")).join(" | ")} |`;
  return [line(header), line(header.map(() => "---")), ...rows.map(line)].join("\n");
}

export function bullets(items: readonly string[]): string {
  return items.map((item) => `- ${item}`).join("\n");
}

/** Markdown does not apply inside `summary`, so it must hold no text from upstream. */
export function folded(summary: string, body: string): string {
  return body && `<details><summary>${summary}</summary>\n\n${body}\n\n</details>`;
}

export function foldedIfLong(length: number, summary: string, body: string): string {
  return length > FOLD_ABOVE ? folded(summary, body) : body;
}

/** One line for each reason, with the lanes that share it. */
export function lanesByReason(entries: { lane: string; reason: string }[]): string[] {
  return [...groupBy(entries, ({ reason }) => reason)].map(
    ([reason, group]) => `${group.map(({ lane }) => code(lane)).join(", ")}: ${escapeText(reason)}`,
  );
}

export function blocks(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

/** Nothing, if there is no content. */
export function section(title: string, ...parts: (string | false | undefined)[]): string {
  const body = blocks(...parts);
  return body && `### ${title}\n\n${body}`;
}

export function pullLink(repoUrl: string, pr: number): string {
  return link(`PR ${pr}`, pullUrl(repoUrl, pr));
}

export function commitLink(repoUrl: string, commit: string): string {
  return link(code(commit.slice(0, 8)), commitUrl(repoUrl, commit));
}

export function runLink(repoUrl: string, run: string, attempt?: number): string {
  return link(`run ${escapeText(run)}`, runUrl(repoUrl, run, attempt));
}
