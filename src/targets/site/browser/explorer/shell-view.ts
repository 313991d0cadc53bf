import { type Child, html } from "../dom.ts";

/** Each group's name is the class that colours it. */
const TOKENS = [
  /(?<comment>^ *#.*)/,
  /(?<guard>^ *: "\$\{[A-Z\d_]+:\?[^"]*"$)/,
  /(?<=^ *)(?<flag>--?[a-z][\w.-]*)/,
  /(?<=^ *)(?<variable>[A-Za-z_]\w*)(?==)/,
  /(?<placeholder>\$[A-Z][A-Z0-9_]*)/,
  /(?<continuation> \\$)/,
];

/** Shell text in colour. Lines are blocks, so that one that wraps hangs under its own start. */
export function shellView(text: string): HTMLElement {
  const tokens = new RegExp(TOKENS.map(({ source }) => source).join("|"), "g");
  const lines = text.split(/(?<=\n)/).map((line) => html("span", { class: "line" }, highlight(line, tokens)));
  return html("pre", { class: "shell" }, html("code", { id: "command" }, lines));
}

function highlight(line: string, tokens: RegExp): Child[] {
  const body = line.replace(/\n$/, "");
  const parts: Child[] = [];
  let position = 0;
  for (const { 0: token, index, groups = {} } of body.matchAll(tokens)) {
    const kind = Object.keys(groups).find((name) => groups[name] !== undefined);
    parts.push(body.slice(position, index), html("span", { class: kind }, token));
    position = index + token.length;
  }
  return [...parts, line.slice(position)];
}
