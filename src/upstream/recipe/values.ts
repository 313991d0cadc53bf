import { isMap } from "../python/yaml.ts";

/** The map at a key, or an empty one. */
export function mapAt(value: unknown, ...keys: string[]): Record<string, unknown> {
  const found = keys.reduce((each, key) => (isMap(each) && Object.hasOwn(each, key) ? each[key] : undefined), value);
  return isMap(found) ? found : {};
}

/** A copy in which every string, at any depth, is changed. Keys stay. */
export function mapStrings<T>(value: T, change: (text: string) => string): T {
  if (typeof value === "string") return change(value) as T;
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change)) as T;
  if (!isMap(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, mapStrings(each, change)])) as T;
}

/** A copy without the key at a path of keys and list indexes. */
export function withoutPath(value: unknown, [first, ...rest]: string[]): unknown {
  if (Array.isArray(value))
    return value.map((item, index) => (String(index) === first ? withoutPath(item, rest) : item));
  if (!isMap(value) || first === undefined) return value;
  const { [first]: below, ...others } = value;
  return rest.length === 0 ? others : { ...value, [first]: withoutPath(below, rest) };
}

/** How much work a value is to copy: its entries at every depth, with long text counted as several. */
export function weightOf(value: unknown): number {
  if (typeof value === "string") return 1 + Math.floor(value.length / 100);
  if (!Array.isArray(value) && !isMap(value)) return 1;
  return Object.values(value).reduce((sum: number, each) => sum + weightOf(each), 1);
}
