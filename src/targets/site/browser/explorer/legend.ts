import { groupBy } from "../../../../model/collections.ts";
import { counted } from "../../../../model/plain-text.ts";
import type { Catalog } from "../../payload.ts";
import { html, svg } from "../dom.ts";
import { displayOrder, labelOf } from "./labels.ts";
import type { Mark } from "./plot.ts";

const BAR = "M-6-2.5h12v5h-12z";
const LINE = "M-7 0h14";

export function legend(catalog: Catalog, marks: Mark[], unmeasured: number): HTMLElement {
  function examples(facet: "engine" | "hardware"): (Mark & { label: string })[] {
    return [...groupBy(marks, ({ choice }) => choice.path[facet])]
      .sort(([a], [b]) => displayOrder(catalog, facet, a) - displayOrder(catalog, facet, b))
      .map(([, [mark]]) => ({ ...mark, label: labelOf(catalog, mark.choice, facet) }));
  }
  const colours = examples("hardware").map(({ series, label }) => item(`swatch ${series}`, BAR, label));
  const shapes = examples("engine").map(({ shape, label }) => item("outline", shape, label));
  const lines = [item("frontier", LINE, "Pareto frontier"), item("sweep", LINE, "This deployment")];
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
