import { unique } from "../../model/collections.ts";
import type { Change, ChangeKind } from "../../model/report.ts";
import { sameData } from "../../model/same-data.ts";

/** One thing that differs between two launches or points. */
export interface Difference extends Pick<Change, "kind" | "name" | "path" | "before" | "after"> {
  process?: string;
}

export type DifferenceSubject = Omit<Difference, "before" | "after">;

/** No difference, or one. Null and undefined are both absence. */
export function compare(subject: DifferenceSubject, before: unknown, after: unknown): Difference[] {
  if (sameData(before ?? null, after ?? null)) return [];
  const texts = { before: textOf(before), after: textOf(after) };
  if (texts.before !== texts.after) return [{ ...subject, ...texts }];
  return [{ ...subject, before: JSON.stringify(before), after: JSON.stringify(after) }];
}

function textOf(value: unknown): string | null {
  if (value === undefined || value === null) return null;
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** Compares fields, each given as its name and a way to read it. */
export function compareFields<T>(
  kind: ChangeKind,
  fields: Record<string, (side: T) => unknown>,
  before: T,
  after: T,
): Difference[] {
  return Object.entries(fields).flatMap(([name, read]) => compare({ kind, name }, read(before), read(after)));
}

/** Both sides' items by name, in the order of `after` and then of what only `before` has. */
export function pairByName<T>(
  before: Iterable<readonly [string, T]>,
  after: Iterable<readonly [string, T]>,
): [name: string, before: T | undefined, after: T | undefined][] {
  const [old, now] = [new Map(before), new Map(after)];
  return unique([...now.keys(), ...old.keys()]).map((name) => [name, old.get(name), now.get(name)]);
}

export function identityOf({ kind, name, path, before, after }: Difference): string {
  return JSON.stringify([kind, name, path, before, after]);
}
