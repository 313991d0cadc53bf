import { meetsTarget, type ServiceTarget } from "../../../../model/best-point.ts";
import { unique } from "../../../../model/collections.ts";
import { paretoFrontier } from "../../../../model/frontier.ts";
import { counted } from "../../../../model/plain-text.ts";
import type { Catalog } from "../../payload.ts";
import type { Choice } from "./choices.ts";
import { formatNumber, labelOf, platformOf } from "./labels.ts";
import type { PlotMark } from "./plot.ts";

const COLOURS = 9;
export const CIRCLE = "M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0";
const SHAPES = [
  CIRCLE,
  "M-4-4h8v8h-8z",
  "M0-5.5l5.2 9h-10.4z",
  "M0-5.5l5.5 5.5-5.5 5.5-5.5-5.5z",
  "M0 5.5l5.2-9h-10.4z",
];

/** The choices that the dashboard measured, from left to right. Hardware and engines look the same on every page. */
export function marksOf(catalog: Catalog, choices: Choice[], target: ServiceTarget): PlotMark[] {
  const hardware = unique([...catalog.hardware.map(({ id }) => id), ...choices.map(({ path }) => path.hardware)]);
  const measured = choices.flatMap((choice) => {
    const { p90_intvty: x = 0, tput_per_gpu: y = 0 } = choice.measurement?.metrics ?? {};
    return x > 0 && y > 0 ? [{ choice, x, y }] : [];
  });
  const frontier = new Set(paretoFrontier(measured));
  return measured
    .sort((a, b) => a.x - b.x || a.y - b.y)
    .map((position) => {
      const { choice, x } = position;
      const optimal = frontier.has(position);
      return {
        ...position,
        optimal,
        missesTarget: !meetsTarget({ set: choice.set, interactivity: x }, target),
        series: `series-${hardware.indexOf(choice.path.hardware) % COLOURS}`,
        shape: SHAPES[catalog.engines.findIndex(({ id }) => id === choice.path.engine) % SHAPES.length] ?? CIRCLE,
        description: `${markTitle(catalog, choice)}: ${markFigures({ ...position, optimal })}`,
      };
    });
}

export function markTitle(catalog: Catalog, choice: Choice): string {
  return `${platformOf(catalog, choice)} · ${labelOf(catalog, choice, "deployment")} · concurrency ${choice.conc}`;
}

export function markFigures({ x, y, optimal, choice }: Pick<PlotMark, "x" | "y" | "optimal" | "choice">): string {
  const { gpus, provenance } = choice.set;
  const figures = `${formatNumber(y)} tok/s/GPU at ${formatNumber(x)} tok/s/user`;
  const remarks = [counted(gpus, "GPU"), optimal && "on the frontier", provenance.superseded && "superseded"];
  return [figures, ...remarks].filter(Boolean).join(", ");
}
