import type { ServiceTarget } from "../../../../model/best-point.ts";
import { groupBy } from "../../../../model/collections.ts";
import { counted } from "../../../../model/plain-text.ts";
import type { Catalog } from "../../payload.ts";
import { type Child, html, redraw, svg } from "../dom.ts";
import { prose } from "../widgets.ts";
import type { Choice, Facet } from "./choices.ts";
import { displayOrder, labelOf, platformOf } from "./labels.ts";
import { CIRCLE, markFigures, marksOf, markTitle } from "./marks.ts";
import { interactivePlot, isSelected, type PlotMark } from "./plot.ts";
import { figureFaults, whyNoFigures } from "./status.ts";
import { bestChoice, targetForm, targetVerdict } from "./target-form.ts";

/** The facets that a plotted point shares with the selection. */
const SCOPES = {
  all: ["model"],
  hardware: ["model", "hardware"],
  engine: ["model", "hardware", "engine"],
} satisfies Record<string, Facet[]>;
export type PlotScope = keyof typeof SCOPES;

interface PlotCard {
  catalog: Catalog;
  choices: Choice[];
  current: Choice;
  scope: PlotScope;
  target: ServiceTarget;
  width: number;
  select(choice: Choice): void;
  rescope(scope: PlotScope): void;
  retarget(target: ServiceTarget, best: Choice | undefined): void;
  showLaunch(): void;
}

export function scopeNamed(name: string | undefined): PlotScope {
  return name === "hardware" || name === "engine" ? name : "all";
}

export function plotCard(card: PlotCard): Child {
  const { catalog, current, target, width } = card;
  const launches = launchesIn(card, card.scope);
  const marks = marksOf(catalog, launches, target);
  const title = html("h2", {}, "Throughput against interactivity");
  if (marksOf(catalog, launchesIn(card, "all"), target).length === 0)
    return [html("header", {}, title), nothingMeasured(current)];
  const header = html("header", {}, title, scopeButtons(card));
  if (marks.length === 0) return [header, html("p", { class: "empty" }, "No measured point is in this scope.")];

  const readout = html("p", { class: "readout" }, selectionText(catalog, marks, current));
  const figure = interactivePlot(
    { marks, current, width, minInteractivity: target.minInteractivity },
    {
      preview: (mark) => redraw(readout, mark ? markText(catalog, mark) : selectionText(catalog, marks, current)),
      select: ({ choice }) => card.select(choice),
    },
  );
  const form = targetForm(target, (stated) => {
    const best = bestChoice(launches, stated);
    card.retarget(stated, best.ok ? best.value : undefined);
  });
  const verdict = html("p", { class: "verdict", role: "status" }, targetVerdict(launches, target, current));
  const jump = html("button", { type: "button", class: "button jump", click: card.showLaunch }, "Commands ↓");
  const key = legend(catalog, marks, launches.length - marks.length);
  return [header, form, verdict, figure, html("footer", {}, readout, jump), key];
}

function launchesIn({ choices, current }: PlotCard, scope: PlotScope): Choice[] {
  const submitted = choices.filter(({ set }) => !set.derived);
  return submitted.filter(({ path }) => SCOPES[scope].every((facet) => path[facet] === current.path[facet]));
}

function nothingMeasured({ page }: Choice): HTMLElement {
  const cause = page.lanes.some(({ points }) => points.some(({ status }) => status === "unattributed"))
    ? "This data was read from git alone. A sync that asks the dashboard brings its measurements."
    : "None of its launches carries the dashboard's throughput and interactivity yet.";
  return html("p", { class: "empty" }, html("b", {}, `No measured point of ${page.title}.`), html("br"), cause);
}

function scopeButtons({ catalog, current, scope, rescope }: PlotCard): HTMLElement {
  const labels: [PlotScope, string][] = [
    ["all", "All"],
    ["hardware", labelOf(catalog, current, "hardware")],
    ["engine", platformOf(catalog, current)],
  ];
  const buttons = labels.map(([each, label]) => {
    const state = { id: `scope-${each}`, "aria-pressed": `${each === scope}` };
    return html("button", { type: "button", ...state, click: () => rescope(each) }, label);
  });
  return html("div", { class: "scopes", role: "group", "aria-label": "Points to plot" }, buttons);
}

function selectionText(catalog: Catalog, marks: PlotMark[], current: Choice): Child {
  const mark = marks.find((each) => isSelected(each, current));
  if (mark && !current.set.derived) return markText(catalog, mark);
  const text = [whyNoFigures(current.set), mark && " The dashed ring marks the submitted launch."];
  return [html("b", {}, markTitle(catalog, current)), text];
}

function markText(catalog: Catalog, mark: PlotMark): Child {
  const faults = figureFaults(mark.choice.set).map((text) => html("span", { class: "fault" }, prose(text)));
  return [html("b", {}, markTitle(catalog, mark.choice)), markFigures(mark), faults];
}

const BAR = "M-6-2.5h12v5h-12z";
const LINE = "M-7 0h14";

function legend(catalog: Catalog, marks: PlotMark[], unmeasured: number): HTMLElement {
  function examples(facet: "engine" | "hardware"): (PlotMark & { label: string })[] {
    return [...groupBy(marks, ({ choice }) => choice.path[facet])]
      .sort(([a], [b]) => displayOrder(catalog, facet, a) - displayOrder(catalog, facet, b))
      .map(([, [mark]]) => ({ ...mark, label: labelOf(catalog, mark.choice, facet) }));
  }
  const colours = examples("hardware").map(({ series, label }) => item(`swatch ${series}`, BAR, label));
  const shapes = examples("engine").map(({ shape, label }) => item("swatch", shape, label));
  const lines = [
    item("frontier", LINE, "Pareto frontier"),
    colours.length > 1 && item("hardware-frontier", LINE, "Per hardware"),
    item("sweep", LINE, "This deployment"),
    marks.some(({ choice }) => choice.set.provenance.superseded) && item("outline", CIRCLE, "Hollow: superseded"),
  ];
  const lists = [colours, shapes, lines].map((items) => html("ul", {}, items));
  return html(
    "div",
    { class: "legend" },
    lists,
    unmeasured > 0 && `Not drawn: ${counted(unmeasured, "point")} without metrics`,
  );
}

function item(kind: string, path: string, label: string): HTMLElement {
  return html("li", {}, svg("svg", { viewBox: "-7 -7 14 14" }, svg("path", { class: kind, d: path })), label);
}
