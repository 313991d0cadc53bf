import { type LaunchStep, stepsOf } from "../../../../launch/shell/steps.ts";
import { launchText, stepText } from "../../../../launch/shell-text.ts";
import type { CommandSet } from "../../../../model/command-set.ts";
import { type Child, code, html } from "../dom.ts";
import { callout, copyButton } from "../widgets.ts";
import { statusReminder } from "./status.ts";

interface Tab {
  id: string;
  label: Child;
  about: Child;
  text: string;
  step?: LaunchStep;
}

/** A tab per process in start order, then the whole script. Without a known tab, the first worker's is open. */
export function commandTabs(
  set: CommandSet,
  repoUrl: string,
  wanted: string | undefined,
  open: (id: string) => void,
): Child {
  const script: Tab = {
    id: "launch.sh",
    label: "Whole script",
    about: ["Every step in one file, as ", code("agentx-mirror show"), " prints it."],
    text: launchText(set, repoUrl),
  };
  const tabs = [...stepsOf(set).map(stepTab), script];
  const current =
    tabs.find(({ id }) => id === wanted) ?? tabs.find(({ step }) => step?.process.kind === "worker") ?? script;
  return [tabList(tabs, current, open), tabPanel(current, set)];
}

function stepTab(step: LaunchStep): Tab {
  const { id, where, process } = step;
  const label = [
    id.replace(/(?<=prefill|decode)-worker/, "").replaceAll("-", " "),
    process.count > 1 && html("small", {}, `×${process.count}`),
  ];
  const about = [where, process.image && [" Image: ", code(process.image)]];
  return { id, label, about, text: stepText(step), step };
}

function tabList(tabs: Tab[], current: Tab, open: (id: string) => void): HTMLElement {
  function keydown(event: KeyboardEvent): void {
    const index = tabs.indexOf(current);
    const target = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
    const tab = target === undefined ? undefined : tabs.at(target % tabs.length);
    if (!tab) return;
    event.preventDefault();
    open(tab.id);
    document.getElementById(`tab-${tab.id}`)?.focus();
  }
  const buttons = tabs.map((tab) =>
    html(
      "button",
      {
        type: "button",
        role: "tab",
        id: `tab-${tab.id}`,
        "aria-selected": `${tab === current}`,
        "aria-controls": "tab-panel",
        tabindex: tab === current ? 0 : -1,
        click: () => open(tab.id),
      },
      tab.label,
    ),
  );
  return html("div", { class: "tabs", role: "tablist", "aria-label": "Processes, in start order", keydown }, buttons);
}

function tabPanel({ id, about, text, step }: Tab, set: CommandSet): HTMLElement {
  const copy = copyButton("Copy", () => text);
  return html(
    "div",
    { id: "tab-panel", role: "tabpanel", "aria-labelledby": `tab-${id}` },
    html("div", { class: "panel-bar" }, html("p", {}, about), statusReminder(set), copy),
    step && prerequisites(step),
    shellView(text),
  );
}

function prerequisites({ placeholders, process: { instances = [], rawShell = [] } }: LaunchStep): Child {
  const ranks = instances.map(({ localRank, devices }, index): [string, string] => [
    `LOCAL_WORKER_RANK=${localRank}`,
    `worker ${index}, on GPUs ${devices}`,
  ]);
  const named = [...placeholders].map(([name, meaning]): [string, string] => [`$${name}`, meaning]);
  const rows = [...named, ...ranks].map(([name, meaning]) => [html("dt", {}, code(name)), html("dd", {}, meaning)]);
  return [
    rawShell.length > 0 && callout("warn", "Review the commented lines.", "Upstream ran them as its own shell code."),
    rows.length > 0 && html("div", { class: "placeholders" }, html("h3", {}, "Set first"), html("dl", {}, rows)),
  ];
}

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
function shellView(text: string): HTMLElement {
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
