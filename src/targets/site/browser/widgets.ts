import { commitUrl, pullUrl, runUrl } from "../../../model/links.ts";
import { REFERENCE } from "../../../report/wording.ts";
import { type Child, code, html, joined, link } from "./dom.ts";

/** Colour only repeats what the words say. */
export type Tone = "good" | "warn" | "bad" | "info" | "derived" | "plain";

export function badge(tone: Tone, ...text: Child[]): HTMLElement {
  return html("span", { class: `badge ${tone}` }, text);
}

export function callout(tone: Tone, title: Child, ...body: Child[]): HTMLElement {
  return html("div", { class: `callout ${tone}` }, html("strong", {}, title), " ", body);
}

export function muted(...text: Child[]): HTMLElement {
  return html("span", { class: "muted" }, text);
}

export function pullLink(repoUrl: string, pr: number): HTMLElement {
  return link(pullUrl(repoUrl, pr), `PR ${pr}`);
}

export function commitLink(repoUrl: string, commit: string): HTMLElement {
  return link(commitUrl(repoUrl, commit), code(commit.slice(0, 8)));
}

/** Nothing at all when there are no items. */
export function section(title: string, items: Child[]): Child {
  return items.length > 0 && html("section", { class: "block" }, html("h2", {}, title), items);
}

export function list(items: Child[]): Child {
  return items.length > 0 && html("ul", {}, ...items.map((item) => html("li", {}, item)));
}

export function disclosure(summary: string, items: Child[]): Child {
  return items.length > 0 && html("details", {}, html("summary", {}, summary), list(items));
}

export function codes(texts: string[]): Child {
  return html("span", { class: "codes" }, joined(texts.filter(Boolean).map(code), ", "));
}

export function laneList(lanes: string[]): Child {
  return lanes.length > 3 ? disclosure(`${lanes.length} lanes`, lanes.map(code)) : codes(lanes);
}

/** A sentence of this tool's, whose `code` stands in backticks. */
export function prose(text: string): Child {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? code(part) : part));
}

/** Like `prose`, with links to the pull requests and runs that the sentence names. */
export function linkedProse(text: string, repoUrl: string): Child {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? code(part) : withLinks(part, repoUrl)));
}

function withLinks(text: string, repoUrl: string): Child[] {
  const parts: Child[] = [];
  let end = 0;
  for (const { 0: label, index, groups: { pr, run = "" } = {} } of text.matchAll(REFERENCE)) {
    parts.push(text.slice(end, index), link(pr ? pullUrl(repoUrl, Number(pr)) : runUrl(repoUrl, run), label));
    end = index + label.length;
  }
  return [...parts, text.slice(end)];
}

/** On a narrow screen each row becomes a stack, whose cells repeat their column's heading. */
export function table(headings: string[], rows: Child[][]): HTMLElement[] {
  if (rows.length === 0) return [];
  const head = html("tr", {}, ...headings.map((heading) => html("th", { scope: "col" }, heading)));
  const body = rows.map((cells) =>
    html("tr", {}, ...cells.map((cell, column) => html("td", { "data-heading": headings[column] }, cell))),
  );
  return [
    html("table", { class: `card columns-${headings.length}` }, html("thead", {}, head), html("tbody", {}, body)),
  ];
}

const FEEDBACK_MS = 1800;

export function copyButton(label: string, text: () => string): HTMLElement {
  const button = html("button", { type: "button", class: "button", "aria-live": "polite", click }, label);

  async function click(): Promise<void> {
    const copied = await copy(text());
    button.focus({ preventScroll: true });
    button.textContent = copied ? "Copied" : "Could not copy";
    setTimeout(() => {
      button.textContent = label;
    }, FEEDBACK_MS);
  }

  return button;
}

async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Browsers offer the Clipboard API only to secure pages, and plain HTTP is common inside a cluster.
    return copyBySelection(text);
  }
}

function copyBySelection(text: string): boolean {
  const area = html("textarea", { class: "offscreen", readonly: true }, text);
  document.body.append(area);
  area.select();
  const copied = document.execCommand("copy");
  area.remove();
  return copied;
}
