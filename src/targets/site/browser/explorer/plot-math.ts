export interface Position {
  x: number;
  y: number;
}

/** The positions that no other beats on one axis while matching on the other, from left to right. */
export function paretoFrontier<T extends Position>(positions: T[]): T[] {
  const frontier: T[] = [];
  for (const position of positions.toSorted((a, b) => b.x - a.x || b.y - a.y)) {
    const best = frontier.at(-1);
    if (!best || position.y > best.y || (position.x === best.x && position.y === best.y)) frontier.push(position);
  }
  return frontier.reverse();
}

/** Round values from 0 to just beyond the largest, in at most about `count` steps. */
export function axisTicks(largest: number, count: number): number[] {
  const rough = (largest * 1.04) / count;
  const magnitude = 10 ** Math.floor(Math.log10(rough));
  const step = magnitude * ([1, 2, 2.5, 5].find((factor) => factor * magnitude >= rough) ?? 10);
  return Array.from({ length: Math.ceil((largest * 1.04) / step) + 1 }, (_, index) => index * step);
}
