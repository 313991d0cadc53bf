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
