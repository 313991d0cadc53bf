import type { Performance } from "../model/report.ts";

type Figure = Performance["peakThroughput"];

export const PERFORMANCE_HEADINGS = ["Peak throughput", "Best interactivity", "Throughput at matched interactivity"];

export const PERFORMANCE_METHOD =
  "Throughput is in tokens/s per GPU, and interactivity is the p90, in tokens/s per user. Matched throughput is " +
  "interpolated along each side's frontier, only inside the range that both measured: in its middle, and where it falls most.";

/** The lines under each of the headings. */
export function performanceCells({ peakThroughput, bestInteractivity, matched }: Performance): string[][] {
  const lines = matched.map((each) => `at ${numberText(each.interactivity)}: ${figureText(each)}`);
  return [
    [figureText(peakThroughput)],
    [figureText(bestInteractivity)],
    lines.length > 0 ? lines : ["the measured ranges do not overlap"],
  ];
}

/** What a change bought, for the summary. It names the best interactivity only where that falls. */
export function performanceClause({ peakThroughput, bestInteractivity, matched }: Performance): string {
  const atMatched = matched.length > 0 && ` and ${matched.map(percentText).join(" to ")} at matched interactivity`;
  const slower =
    bestInteractivity.after < bestInteractivity.before && `; best interactivity ${percentText(bestInteractivity)}`;
  return [`throughput ${percentText(peakThroughput)} at its peak`, atMatched, slower].filter(Boolean).join("");
}

/** The figures that fell by more than the threshold. */
export function regressionsOf({ peakThroughput, bestInteractivity, matched }: Performance, percent: number): string[] {
  const worst = matched.toSorted((a, b) => a.after / a.before - b.after / b.before)[0];
  const figures: [string, Figure | undefined][] = [
    ["peak throughput", peakThroughput],
    ["best interactivity", bestInteractivity],
    [`throughput at ${numberText(worst?.interactivity ?? 0)} tokens/s per user`, worst],
  ];
  return figures.flatMap(([name, figure]) =>
    figure && figure.after * 100 < figure.before * (100 - percent) ? `${name} ${percentText(figure)}` : [],
  );
}

function figureText(figure: Figure): string {
  return `${numberText(figure.before)} → ${numberText(figure.after)} (${percentText(figure)})`;
}

function percentText({ before, after }: Figure): string {
  const percent = (after / before - 1) * 100;
  return `${percent < 0 ? "−" : "+"}${Math.abs(percent).toFixed(1)}%`;
}

function numberText(value: number): string {
  return value < 100 ? value.toFixed(1) : String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ",");
}
