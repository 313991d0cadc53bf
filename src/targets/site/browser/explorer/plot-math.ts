export interface Axis {
  end: number;
  ticks: number[];
}

/** An axis from 0 to just beyond the largest value, with round ticks in at most about `count` steps. */
export function axisUpTo(largest: number, count: number): Axis {
  const end = largest * 1.05;
  const magnitude = 10 ** Math.floor(Math.log10(end / count));
  const step = magnitude * ([1, 2, 2.5, 5].find((factor) => factor * magnitude >= end / count) ?? 10);
  return { end, ticks: Array.from({ length: Math.floor(end / step) + 1 }, (_, index) => index * step) };
}
