import { isMap } from "./python-yaml.ts";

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
