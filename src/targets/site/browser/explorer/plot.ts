import { groupBy } from "../../../../model/collections.ts";
import { type Position, paretoFrontier } from "../../../../model/frontier.ts";
import { isShortcut, svg } from "../dom.ts";
import type { Choice } from "./choices.ts";
import { type Axis, axisUpTo } from "./plot-math.ts";

/** A measured point. `x` and `y` are its metrics. */
export interface PlotMark extends Position {
  choice: Choice;
  description: string;
  /** The class that gives it the colour of its hardware. */
  series: string;
  /** Path data around the origin, which tells its engine. */
  shape: string;
  optimal: boolean;
  missesTarget: boolean;
}

interface Plot {
  marks: PlotMark[];
  current: Choice;
  width: number;
  minInteractivity?: number;
}

type ToPixels = (position: Position) => Position;

const MARGIN = { top: 26, right: 8, bottom: 40, left: 36 };

/** A plot with more marks than this draws the ordinary ones small. */
const CROWD = 40;

/** Axes that hold the positions, and the place of each in pixels. */
export function plotFrame(marks: Position[], width: number): { height: number; place: ToPixels; axes: SVGElement } {
  const height = Math.round(Math.min(440, Math.max(marks.length > CROWD ? 340 : 260, width * 0.64)));
  const across = axisUpTo(Math.max(...marks.map(({ x }) => x)), Math.max(7, width / 70));
  const up = axisUpTo(Math.max(...marks.map(({ y }) => y)), 7);
  const place: ToPixels = ({ x, y }) => ({
    x: MARGIN.left + (x / across.end) * (width - MARGIN.left - MARGIN.right),
    y: height - MARGIN.bottom - (y / up.end) * (height - MARGIN.top - MARGIN.bottom),
  });
  return { height, place, axes: axesOf(across, up, place) };
}

/** Drawn at its size on the screen, so that text and marks stay legible on a phone. */
function drawPlot(plot: Plot): { figure: SVGSVGElement; place: ToPixels; dots: SVGElement[] } {
  const { marks, current, width, minInteractivity } = plot;
  const { height, place, axes } = plotFrame(marks, width);
  const own = marks.filter(({ choice }) => choice.path.deployment === current.path.deployment);
  const selected = own.find((mark) => isSelected(mark, current));
  const standsOut = marks.map((mark) => mark.optimal || own.includes(mark));
  const scale = (index: number): number =>
    (marks.length > CROWD && !standsOut[index] ? 0.65 : 1) * (width < 480 ? 0.85 : 1);
  const dots = marks.map((mark, index) => dot(mark, index, place(mark), scale(index), mark === selected));
  const limit = minInteractivity ? place({ x: minInteractivity, y: 0 }) : undefined;
  const figure = svg(
    "svg",
    { class: "plot", viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": "Measured points" },
    axes,
    limit && svg("line", { class: "limit", x1: limit.x, x2: limit.x, y1: MARGIN.top, y2: limit.y }),
    [...groupBy(marks, ({ choice }) => choice.path.hardware).values()].map((same) =>
      curve(paretoFrontier(same), place, `hardware-frontier ${same[0].series}`),
    ),
    dots.filter((_, index) => !standsOut[index]),
    curve(
      own.toSorted((a, b) => a.choice.conc - b.choice.conc),
      place,
      `sweep ${own[0]?.series}`,
    ),
    curve(
      marks.filter(({ optimal }) => optimal),
      place,
      "frontier",
    ),
    dots.filter((_, index) => standsOut[index]),
    selected && ring(place(selected), current.set.derived ? "selection is-derived" : "selection"),
  );
  return { figure, place, dots };
}

/** A derived command set has no mark of its own, so it stands at the launch that it comes from. */
export function isSelected({ choice }: PlotMark, current: Choice): boolean {
  return choice.point === current.point && choice.conc === current.conc;
}

function ring({ x, y }: Position, kind: string): SVGElement {
  return svg("circle", { class: kind, cx: x, cy: y, r: 10 });
}

function dot(mark: PlotMark, index: number, { x, y }: Position, scale: number, selected: boolean): SVGElement {
  const { series, optimal, missesTarget, choice } = mark;
  const kinds = [optimal && "optimal", missesTarget && "missed", choice.set.provenance.superseded && "superseded"];
  return svg("path", {
    id: `mark-${index}`,
    class: ["mark", series, ...kinds].filter(Boolean).join(" "),
    d: mark.shape,
    transform: `translate(${x} ${y}) scale(${scale})`,
    role: "button",
    "aria-label": mark.description,
    "aria-pressed": `${selected}`,
  });
}

function curve(marks: PlotMark[], place: ToPixels, kind: string): SVGElement {
  const points = marks.map(place).map(({ x, y }) => `${x},${y}`);
  return svg("polyline", { class: kind, points: points.join(" ") });
}

function axesOf(across: Axis, up: Axis, place: ToPixels): SVGElement {
  const origin = place({ x: 0, y: 0 });
  const corner = place({ x: across.end, y: up.end });
  const rules = up.ticks.map((tick) => {
    const { y } = place({ x: 0, y: tick });
    return [
      svg("line", { class: tick === 0 && "baseline", x1: origin.x, x2: corner.x, y1: y, y2: y }),
      svg("text", { x: origin.x - 6, y: y + 4, "text-anchor": "end" }, tickLabel(tick)),
    ];
  });
  const labels = across.ticks.map((tick) =>
    svg("text", { x: place({ x: tick, y: 0 }).x, y: origin.y + 16, "text-anchor": "middle" }, tickLabel(tick)),
  );
  return svg(
    "g",
    { class: "axes", "aria-hidden": "true" },
    rules,
    labels,
    svg("text", { x: 0, y: 11 }, "↑ Throughput, tokens/s per GPU"),
    svg("text", { x: corner.x, y: origin.y + 35, "text-anchor": "end" }, "p90 interactivity, tokens/s per user →"),
  );
}

function tickLabel(value: number): string {
  return value.toLocaleString("en-US", { notation: "compact", maximumSignificantDigits: 3 }).replace("K", "k");
}

/** In pixels. A pointer takes the nearest mark within this distance, so a finger need not hit it. */
const REACH = 28;

/** In pixels. Marks this close cover each other, so taps take them in turn. */
const OVERLAP = 4;

interface Handlers {
  /** The mark under the pointer or the focus, if any. */
  preview(mark: PlotMark | undefined): void;
  select(mark: PlotMark): void;
}

/** The marks must run from left to right, since that is the order of the arrow keys. */
export function interactivePlot(plot: Plot, { preview, select }: Handlers): SVGSVGElement {
  const { marks } = plot;
  const { figure, place, dots } = drawPlot(plot);
  let highlight: SVGElement | undefined;

  function show(mark: PlotMark | undefined): void {
    highlight?.remove();
    highlight = mark && figure.appendChild(ring(place(mark), "highlight"));
    figure.classList.toggle("aimed", mark !== undefined);
    preview(mark);
  }

  function markAt({ clientX, clientY }: MouseEvent): PlotMark | undefined {
    const pointer = new DOMPoint(clientX, clientY).matrixTransform(figure.getScreenCTM()?.inverse());
    const distances = marks.map(place).map(({ x, y }) => Math.hypot(x - pointer.x, y - pointer.y));
    return marks[distances.indexOf(Math.min(REACH, ...distances))];
  }

  function nextInPile(aimed: PlotMark): PlotMark {
    const { x, y } = place(aimed);
    const pile = marks.filter((mark) => Math.hypot(place(mark).x - x, place(mark).y - y) <= OVERLAP);
    const selected = pile.findIndex((mark) => isSelected(mark, plot.current));
    return selected < 0 ? aimed : (pile[(selected + 1) % pile.length] ?? aimed);
  }

  function onClick(event: MouseEvent): void {
    // Assistive technology clicks an element, not a place.
    const aimed = event.detail === 0 ? marks[dots.indexOf(event.target as SVGElement)] : markAt(event);
    if (!aimed) return;
    const mark = event.detail > 0 && matchMedia("(hover: none)").matches ? nextInPile(aimed) : aimed;
    // The browser has focused the topmost mark, which need not be the nearest.
    dots[marks.indexOf(mark)]?.focus({ preventScroll: true });
    select(mark);
  }

  function onKey(event: KeyboardEvent, index: number, mark: PlotMark): void {
    if (isShortcut(event)) return;
    const byHeight = marks.toSorted((a, b) => a.y - b.y);
    const rank = byHeight.indexOf(mark);
    const moves: Record<string, PlotMark | undefined> = {
      ArrowLeft: marks[index - 1],
      ArrowRight: marks[index + 1],
      ArrowDown: byHeight[rank - 1],
      ArrowUp: byHeight[rank + 1],
      Home: marks[0],
      End: marks.at(-1),
    };
    if (event.key === "Enter" || event.key === " ") select(mark);
    else if (event.key in moves) dots[marks.indexOf(moves[event.key] ?? mark)]?.focus();
    else return;
    event.preventDefault();
  }

  function makeTabStop(stop: SVGElement | undefined): void {
    for (const dot of dots) dot.tabIndex = dot === stop ? 0 : -1;
  }

  for (const [index, mark] of marks.entries()) {
    dots[index]?.addEventListener("keydown", (event) => onKey(event, index, mark));
    dots[index]?.addEventListener("focus", () => {
      makeTabStop(dots[index]);
      if (dots[index]?.matches(":focus-visible")) show(mark);
    });
    dots[index]?.addEventListener("blur", () => show(undefined));
  }
  makeTabStop(dots[marks.findIndex((mark) => isSelected(mark, plot.current))] ?? dots[0]);
  figure.addEventListener("pointermove", (event) => show(event.pointerType === "touch" ? undefined : markAt(event)));
  figure.addEventListener("pointerleave", () => show(undefined));
  figure.addEventListener("click", onClick);
  return figure;
}
