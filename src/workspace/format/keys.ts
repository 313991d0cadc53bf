import type { Doc } from "./patch.ts";

const NUMBERED = / #\d+$/;

/** Names that could not stand as keys: JSON readers reorder or drop them, or they look like this format's own. */
const NEEDS_NUMBER = /^$|^\d+$|^\$|^__proto__$| #\d+$/;

/** A list as a document. The second item of a name is keyed `name #2`. */
export function keyedDoc<T>(items: Iterable<T>, nameOf: (item: T) => string, storedOf: (item: T) => unknown): Doc {
  const doc = new Map<string, unknown>();
  for (const item of items) {
    const name = nameOf(item);
    let key = NEEDS_NUMBER.test(name) ? `${name} #1` : name;
    for (let number = 2; doc.has(key); number++) key = `${name} #${number}`;
    doc.set(key, storedOf(item));
  }
  return doc;
}

export function nameOfKey(key: string): string {
  return key.includes(" #") ? key.replace(NUMBERED, "") : key;
}
