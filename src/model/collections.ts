export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

/** The first item for each key. */
export function uniqueBy<T>(items: Iterable<T>, keyOf: (item: T) => unknown): T[] {
  return [...groupBy(items, keyOf).values()].map(([first]) => first);
}

/** Groups keep the order of their first items. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, [T, ...T[]]> {
  const groups = new Map<K, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** By code unit, so that order never depends on the locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function ascending(numbers: Iterable<number>): number[] {
  return [...numbers].sort((a, b) => a - b);
}

/** A Map or a WeakMap. */
interface Memo<K, V> {
  has(key: K): boolean;
  get(key: K): V | undefined;
  set(key: K, value: V): unknown;
}

/** The map's value for the key, computed on first use. */
export function remember<K, V>(map: Memo<K, V>, key: K, compute: () => V): V {
  if (!map.has(key)) map.set(key, compute());
  return map.get(key) as V;
}

/** JSON with sorted keys, so that equal data gives equal text. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, (_, each) =>
    each && typeof each === "object" && !Array.isArray(each)
      ? Object.fromEntries(Object.entries(each).sort(([a], [b]) => compareText(a, b)))
      : each,
  );
}

/** A table's own entry, so that a name such as `constructor` finds nothing. */
export function lookUp<T>(table: Record<string, T>, name: string): T | undefined {
  return Object.hasOwn(table, name) ? table[name] : undefined;
}

/** The items that pass, or all of them if none does. */
export function narrow<T>(items: T[], passes: (item: T) => boolean): T[] {
  const passing = items.filter((item) => passes(item));
  return passing.length > 0 ? passing : items;
}

/** Lowest cost first. An item's later costs only break ties, and false is lower than true. */
export function sortedByCosts<T>(items: T[], costsOf: (item: T) => (number | boolean)[]): T[] {
  return items
    .map((item) => ({ item, costs: costsOf(item).map(Number) }))
    .sort((a, b) => a.costs.map((cost, index) => cost - (b.costs[index] ?? 0)).find(Boolean) ?? 0)
    .map(({ item }) => item);
}

export function range(length: number, first = 0): number[] {
  return Array.from({ length }, (_, index) => first + index);
}
