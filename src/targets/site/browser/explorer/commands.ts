import { wiringOf } from "../../../../launch/deploy/wiring.ts";
import { groupBy } from "../../../../model/collections.ts";
import type { CommandSet } from "../../../../model/command-set.ts";
import { counted } from "../../../../model/plain-text.ts";
import { type Child, html, isShortcut, redraw } from "../dom.ts";
import { callout, copyButton } from "../widgets.ts";
import type { Choice } from "./choices.ts";
import { nodeDiagram } from "./node-diagram.ts";
import { shellView } from "./shell-view.ts";
import { statusReminder } from "./status.ts";
import { type Tab, tabsOf } from "./tabs.ts";

interface CommandsView {
  current: Choice;
  repoUrl: string;
  tab?: string;
  /** Outlives each drawing, so that the reader's addresses stay from one tab or launch to the next. */
  hostsInput: HTMLInputElement;
  open(tab: string): void;
}

/** The node plan, and the tabs below it. Without a known tab, the first worker's is open. */
export function commandsView({ current, repoUrl, tab, hostsInput, open }: CommandsView): Child {
  const wiring = wiringOf(current.set);
  const tabs = tabsOf(current, wiring, repoUrl);
  const worker = wiring.steps.find(({ process }) => process.kind === "worker");
  const shown = tabs.find(({ id }) => id === tab) ?? tabs.find(({ id }) => id === worker?.id) ?? tabs[0];
  return (
    shown && [
      nodeDiagram(wiring, { current: shown.id, open }),
      tabList(tabs, shown, open),
      tabPanel(shown, current.set, wiring.nodes.length, hostsInput),
    ]
  );
}

function tabList(tabs: Tab[], current: Tab, open: (id: string) => void): HTMLElement {
  function keydown(event: KeyboardEvent): void {
    const index = tabs.indexOf(current);
    const target = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
    const tab = target === undefined ? undefined : tabs.at(target % tabs.length);
    if (!tab || isShortcut(event)) return;
    event.preventDefault();
    open(tab.id);
    document.getElementById(`tab-${tab.id}`)?.focus();
  }
  const button = (tab: Tab): HTMLElement =>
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
    );
  const groups = [...groupBy(tabs, ({ group }) => group)].map(([name, group]) =>
    html("div", { class: `tabs-${name}`, role: "none" }, group.map(button)),
  );
  return html("div", { class: "tabs", role: "tablist", "aria-label": "Commands", keydown }, groups);
}

function tabPanel(tab: Tab, set: CommandSet, nodes: number, hostsInput: HTMLInputElement): HTMLElement {
  const [action, output] = [html("span"), html("div")];
  function drawText(): void {
    const hosts = tab.takesHosts ? hostsInput.value.match(/[^\s,]+/g) : null;
    const text = tab.text(hosts ?? undefined);
    redraw(action, text.ok && copyButton("Copy", () => text.value));
    redraw(output, text.ok ? shellView(text.value) : callout("warn", "No script.", text.reason));
  }
  hostsInput.oninput = drawText;
  drawText();
  const hostsLabel = `Hosts: ${counted(nodes, "address", "addresses")}${nodes > 1 ? ", node 0 first" : ""}`;
  return html(
    "div",
    { id: "tab-panel", role: "tabpanel", "aria-labelledby": `tab-${tab.id}` },
    tab.installation,
    html("div", { class: "panel-bar" }, html("p", {}, tab.about), statusReminder(set), action),
    tab.prerequisites,
    tab.takesHosts && html("label", { class: "hosts" }, hostsLabel, hostsInput),
    output,
  );
}
