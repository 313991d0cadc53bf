import type { ServiceTarget } from "../../../../model/best-point.ts";
import type { Catalog } from "../../payload.ts";
import { addressOf, readAddress, writeAddress } from "../address.ts";
import { type Child, html, redraw } from "../dom.ts";
import { type Choice, choicesOf, FACETS, type Facet, linkFields, pathAfter, resolve } from "./choices.ts";
import { commandsView } from "./commands.ts";
import { launchCard } from "./launch-card.ts";
import { linkNotice } from "./notice.ts";
import { facetGroup } from "./picker.ts";
import { type PlotScope, plotCard, scopeNamed } from "./plot-card.ts";
import { targetFields, targetNamed } from "./target-form.ts";

interface State {
  current: Choice;
  scope: PlotScope;
  target: ServiceTarget;
  tab?: string;
}

/** How the reader came to the page. */
interface Arrival {
  notice: Child;
  namesLaunch: boolean;
}

export function explorerView(catalog: Catalog): HTMLElement {
  const choices = choicesOf(catalog.pages);
  const address = readAddress();
  const current = resolve(choices, { lane: address.deployment?.replace(/#[\d.]+$/, ""), ...address });
  if (!current) return html("p", { class: "card empty" }, "No launch is mirrored yet. The report says why.");
  const state = { current, scope: scopeNamed(address.plot), target: targetNamed(address), tab: address.tab };
  const namesLaunch = [address.lane, address.deployment, address.conc].some(Boolean);
  return explorer(catalog, choices, state, { notice: linkNotice(address, choices, current), namesLaunch });
}

function explorer(catalog: Catalog, choices: Choice[], state: State, { notice, namesLaunch }: Arrival): HTMLElement {
  const notices = html("div", { class: "notices", role: "alert" }, notice);
  const models = html("div", { class: "models" });
  const plot = html("div", { class: "plot-body" });
  const facets = html("section", { class: "card picker", "aria-label": "Selection" });
  const card = html("div", { class: "card launch" });
  const launch = html("section", { id: "launch", tabindex: -1, "aria-label": "Launch" }, notices, card);
  const commands = html("div", { class: "commands" });
  const hostsInput = html("input", {
    id: "hosts",
    placeholder: "10.0.0.1, 10.0.0.2, …",
    spellcheck: "false",
    autocapitalize: "off",
  });
  let plotWidth = 0;

  function update(change: Partial<State>, draw: () => void): void {
    Object.assign(state, change);
    draw();
    // Last, because Safari throws when the address changes too often.
    writeAddress(addressFields(state));
  }

  /** Not the page's own address, which stays as the reader gave it while a notice is about it. */
  function link(): string {
    return new URL(addressOf(addressFields(state)), location.href).href;
  }

  function select(current: Choice | undefined): void {
    redraw(notices);
    if (current) update({ current }, drawAll);
  }

  function retarget(target: ServiceTarget, best: Choice | undefined): void {
    update({ target }, drawPlot);
    if (best) select(best);
  }

  function showLaunch(): void {
    launch.focus({ preventScroll: true });
    launch.scrollIntoView();
  }

  function drawPlot(): void {
    const rescope = (scope: PlotScope): void => update({ scope }, drawPlot);
    const handlers = { select, rescope, retarget, showLaunch };
    if (plotWidth > 0) redraw(plot, plotCard({ catalog, choices, ...state, width: plotWidth, ...handlers }));
  }

  function drawCommands(): void {
    const open = (tab: string): void => update({ tab }, drawCommands);
    redraw(commands, commandsView({ ...state, repoUrl: catalog.repoUrl, hostsInput, open }));
  }

  function drawAll(): void {
    const { current } = state;
    const pick = (facet: Facet, value: string): void => select(resolve(choices, pathAfter(current, facet, value)));
    const [model, ...others] = FACETS.map((facet) => facetGroup({ catalog, choices, current, pick }, facet));
    redraw(models, model);
    redraw(facets, others);
    redraw(card, launchCard(catalog, current, commands, link));
    drawCommands();
    drawPlot();
  }

  new ResizeObserver(() => {
    if (plot.clientWidth === plotWidth) return;
    const isFirst = plotWidth === 0;
    plotWidth = plot.clientWidth;
    // Drawing changes the height, which the observer must not see while it is still reporting.
    requestAnimationFrame(() => {
      drawPlot();
      // On a narrow screen the launch is below the plot and the choices.
      if (isFirst && namesLaunch && launch.offsetTop > facets.offsetTop) showLaunch();
    });
  }).observe(plot);
  if (notice) drawAll();
  else update({}, drawAll);
  const finder = html("div", { class: "finder" }, html("section", { class: "card plot-card" }, plot), facets);
  return html("div", { class: "explorer" }, models, finder, launch);
}

function addressFields({ current, tab, scope, target }: State): Record<string, string | undefined> {
  return { ...linkFields(current), tab, plot: scope === "all" ? undefined : scope, ...targetFields(target) };
}
