import { drawPlot, isSelected, type Mark, type Plot, ring } from "./plot.ts";

/** In pixels. A pointer takes the nearest mark within this distance, so a finger need not hit it. */
const REACH = 28;

interface Handlers {
  /** The mark under the pointer or the focus, if any. */
  preview(mark: Mark | undefined): void;
  select(mark: Mark): void;
}

/** The marks must run from left to right, since that is the order of the arrow keys. */
export function interactivePlot(plot: Plot, { preview, select }: Handlers): SVGSVGElement {
  const { marks } = plot;
  const { figure, place, dots } = drawPlot(plot);
  let highlight: SVGElement | undefined;

  function show(mark: Mark | undefined): void {
    highlight?.remove();
    highlight = mark && figure.appendChild(ring(place(mark), "highlight"));
    figure.classList.toggle("aimed", mark !== undefined);
    preview(mark);
  }

  function markAt({ clientX, clientY }: MouseEvent): Mark | undefined {
    const pointer = new DOMPoint(clientX, clientY).matrixTransform(figure.getScreenCTM()?.inverse());
    const distances = marks.map(place).map(({ x, y }) => Math.hypot(x - pointer.x, y - pointer.y));
    return marks[distances.indexOf(Math.min(REACH, ...distances))];
  }

  function onKey(event: KeyboardEvent, index: number, mark: Mark): void {
    const byHeight = marks.toSorted((a, b) => a.y - b.y);
    const rank = byHeight.indexOf(mark);
    const moves: Record<string, Mark | undefined> = {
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
      show(mark);
    });
    dots[index]?.addEventListener("blur", () => show(undefined));
  }
  makeTabStop(dots[marks.findIndex((mark) => isSelected(mark, plot.current))] ?? dots[0]);
  figure.addEventListener("pointermove", (event) => show(markAt(event)));
  figure.addEventListener("pointerleave", () => show(undefined));
  figure.addEventListener("click", (event) => {
    // Assistive technology clicks an element, not a place.
    const mark = event.detail === 0 ? marks[dots.indexOf(event.target as SVGElement)] : markAt(event);
    if (mark) select(mark);
  });
  return figure;
}
