import type { Catalog } from "../../payload.ts";
import { readAddress, writeAddress } from "../address.ts";
import { type Child, code, html, joined, redraw } from "../dom.ts";
import { callout } from "../widgets.ts";
import { type Choice, choicesOf, FACETS, type Facet, pathAfter, resolve } from "./choices.ts";
import { commandTabs } from "./commands.ts";
import { FACET_TITLES } from "./labels.ts";
import { launchCard } from "./launch-card.ts";
import { facetGroup } from "./picker.ts";
import { type PlotScope, plotCard, scopeNamed } from "./plot-card.ts";

interface State {
  current: Choice;
  scope: PlotScope;
  tab?: string;
}

export function explorerView(catalog: Catalog): HTMLElement {
  const choices = choicesOf(catalog.pages);
  const address = readAddress();
  const current = resolve(choices, address);
  if (!current) return html("p", { class: "card empty" }, "No launch is mirrored yet. The report says why.");
  const state = { current, scope: scopeNamed(address.plot), tab: address.tab };
  return explorer(catalog, choices, state, staleLinkNotice(address, current));
}

function explorer(catalog: Catalog, choices: Choice[], state: State, notice: Child): HTMLElement {
  const notices = html("div", { class: "notices", role: "alert" }, notice);
  const models = html("div", { class: "models" });
  const plot = html("div", { class: "plot-body" });
  const facets = html("section", { class: "card picker", "aria-label": "Selection" });
  const launch = html("section", { class: "card launch", id: "launch", tabindex: -1, "aria-label": "Launch" });
  const commands = html("div", { class: "commands" });
  let plotWidth = 0;

  function update(change: Partial<State>, draw: () => void): void {
    Object.assign(state, change);
    draw();
    // Last, because Safari throws when the address changes too often.
    writeAddress({ ...state.current.path, tab: state.tab, plot: state.scope === "all" ? undefined : state.scope });
  }

  function select(current: Choice | undefined): void {
    redraw(notices);
    if (current) update({ current }, drawAll);
  }

  function drawPlot(): void {
    const rescope = (scope: PlotScope): void => update({ scope }, drawPlot);
    if (plotWidth > 0) redraw(plot, plotCard({ catalog, choices, ...state, width: plotWidth, select, rescope }));
  }

  function drawCommands(): void {
    const open = (tab: string): void => update({ tab }, drawCommands);
    redraw(commands, commandTabs(state.current.set, catalog.repoUrl, state.tab, open));
  }

  function drawAll(): void {
    const { current } = state;
    const pick = (facet: Facet, value: string): void => select(resolve(choices, pathAfter(current, facet, value)));
    const [model, ...others] = FACETS.map((facet) => facetGroup({ catalog, choices, current, pick }, facet));
    redraw(models, model);
    redraw(facets, others);
    redraw(launch, launchCard(catalog, current, commands));
    drawCommands();
    drawPlot();
  }

  new ResizeObserver(() => {
    if (plot.clientWidth === plotWidth) return;
    plotWidth = plot.clientWidth;
    // Drawing changes the height, which the observer must not see while it is still reporting.
    requestAnimationFrame(drawPlot);
  }).observe(plot);
  if (notice) drawAll();
  else update({}, drawAll);
  const finder = html("div", { class: "finder" }, html("section", { class: "card plot-card" }, plot), facets);
  return html("div", { class: "explorer" }, notices, models, finder, launch);
}

/** Warns when a link names a launch that the data no longer has, so that its substitute is not mistaken for it. */
function staleLinkNotice(address: Record<string, string>, { path }: Choice): Child {
  const lost = FACETS.filter((facet) => address[facet] !== undefined && address[facet] !== path[facet]);
  const names = lost.map((facet) => [`${FACET_TITLES[facet]} `, code(address[facet] ?? "")]);
  if (names.length === 0) return undefined;
  return callout("warn", "This is not the launch that your link names.", "Not found: ", joined(names, ", "), ".");
}
