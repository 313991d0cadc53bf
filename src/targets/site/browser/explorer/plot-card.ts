import type { Catalog } from "../../payload.ts";
import { type Child, html, redraw } from "../dom.ts";
import type { Choice, Facet } from "./choices.ts";
import { labelOf, platformOf } from "./labels.ts";
import { legend } from "./legend.ts";
import { markFigures, marksOf, markTitle } from "./marks.ts";
import { isSelected, type Mark } from "./plot.ts";
import { interactivePlot } from "./plot-input.ts";

/** The facets that a plotted point shares with the selection. */
const SCOPES = {
  all: ["model"],
  hardware: ["model", "hardware"],
  engine: ["model", "hardware", "engine"],
} satisfies Record<string, Facet[]>;
export type Scope = keyof typeof SCOPES;

interface PlotCard {
  catalog: Catalog;
  choices: Choice[];
  current: Choice;
  scope: Scope;
  width: number;
  select(choice: Choice): void;
  rescope(scope: Scope): void;
}

export function scopeNamed(name: string | undefined): Scope {
  return name === "hardware" || name === "engine" ? name : "all";
}

export function plotCard(card: PlotCard): Child {
  const { catalog, current, width } = card;
  const launches = launchesIn(card, card.scope);
  const marks = marksOf(catalog, launches);
  const title = html("h2", {}, "Throughput against interactivity");
  if (marksOf(catalog, launchesIn(card, "all")).length === 0)
    return [html("header", {}, title), nothingMeasured(current)];
  const header = html("header", {}, title, scopeButtons(card));
  if (marks.length === 0) return [header, html("p", { class: "empty" }, "No measured point is in this scope.")];

  const readout = html("p", { class: "readout" }, selectionText(catalog, marks, current));
  const figure = interactivePlot(
    { marks, current, width },
    {
      preview: (mark) => redraw(readout, mark ? markText(catalog, mark) : selectionText(catalog, marks, current)),
      select: ({ choice }) => card.select(choice),
    },
  );
  const click = (): void => document.getElementById("launch")?.focus();
  const jump = html("button", { type: "button", class: "button jump", click }, "Commands ↓");
  return [header, figure, legend(catalog, marks, launches.length - marks.length), html("footer", {}, readout, jump)];
}

function launchesIn({ choices, current }: PlotCard, scope: Scope): Choice[] {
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
  const labels: [Scope, string][] = [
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

function selectionText(catalog: Catalog, marks: Mark[], current: Choice): Child {
  const mark = marks.find((each) => isSelected(each, current));
  if (mark && !current.set.derived) return markText(catalog, mark);
  const text = mark
    ? "Derived, so not measured. The dashed ring marks the submitted launch."
    : "Not measured, so not on the plot. Choose a point to see its launch.";
  return [html("b", {}, markTitle(catalog, current)), text];
}

function markText(catalog: Catalog, mark: Mark): Child {
  return [html("b", {}, markTitle(catalog, mark.choice)), markFigures(mark)];
}
