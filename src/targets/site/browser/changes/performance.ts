import type { Position } from "../../../../model/frontier.ts";
import type { Performance } from "../../../../model/report.ts";
import { PERFORMANCE_HEADINGS, PERFORMANCE_METHOD, performanceCells } from "../../../../report/performance-text.ts";
import { html, svg } from "../dom.ts";
import { plotFrame } from "../explorer/plot.ts";

const WIDTH = 380;

/** The figures before and after, beside both curves. */
export function performancePanel(performance: Performance): HTMLElement {
  const figures = performanceCells(performance).map((lines, index) => [
    html("dt", {}, PERFORMANCE_HEADINGS[index]),
    lines.map((line) => html("dd", {}, line)),
  ]);
  const legend = html(
    "p",
    {},
    html("span", { class: "old" }, "○ Before"),
    " ",
    html("span", { class: "now" }, "● After"),
  );
  return html(
    "div",
    { class: "performance" },
    html("div", {}, html("dl", {}, figures), html("small", {}, PERFORMANCE_METHOD)),
    html("div", {}, curves(performance.curves), legend),
  );
}

function curves({ before, after }: Performance["curves"]): SVGElement {
  const { height, place, axes } = plotFrame([...before, ...after], WIDTH);
  function curve(kind: string, positions: Position[]): SVGElement {
    const pixels = positions.map(place);
    const dots = pixels.map(({ x, y }) => svg("circle", { cx: x, cy: y, r: 3.5 }));
    return svg(
      "g",
      { class: kind },
      svg("polyline", { points: pixels.map(({ x, y }) => `${x},${y}`).join(" ") }),
      dots,
    );
  }
  const label = "Throughput against interactivity, before and after";
  return svg(
    "svg",
    { class: "plot", viewBox: `0 0 ${WIDTH} ${height}`, role: "img", "aria-label": label },
    axes,
    curve("old", before),
    curve("now", after),
  );
}
