import { isRecord, sameData } from "../../model/same-data.ts";

/** A JSON object that keeps its key order. Its values are documents, scalars or lists; a list is never patched inside. */
export type Doc = ReadonlyMap<string, unknown>;

export const MOVES = "$after";
/** The key of a layer that holds its patches from the launch to each variant. */
export const DERIVE = "derive";
export const EMPTY: Doc = new Map();

/** The fields whose key order is data. */
const ORDERED = new Set(["processes", "args", "removed", "files", "notes"]);

export function isDoc(value: unknown): value is Doc {
  return value instanceof Map;
}

export function docOr(value: unknown): Doc {
  return isDoc(value) ? value : EMPTY;
}

export function docOfJson(json: Record<string, unknown>): Doc {
  const doc = new Map<string, unknown>();
  for (const [key, value] of Object.entries(json)) doc.set(key, isRecord(value) ? docOfJson(value) : value);
  return doc;
}

/** A JSON Merge Patch (RFC 7386), with `$after` where an ordered field's keys would end up in another order. */
export function patchBetween(before: Doc, after: Doc, ordered = false): Doc {
  const patch = new Map<string, unknown>();
  let kept = 0;
  after.forEach((value, key) => {
    const old = before.get(key);
    if (old !== undefined) kept++;
    if (old === value) return;
    if (isDoc(old) && isDoc(value)) {
      const inner = patchBetween(old, value, ORDERED.has(key));
      if (inner.size > 0) patch.set(key, inner);
    } else if (isDoc(old) || isDoc(value) || !sameData(old, value)) patch.set(key, value);
  });
  if (kept < before.size) for (const key of before.keys()) if (!after.has(key)) patch.set(key, null);
  const moves = ordered && !startsAlike(before, after) ? movesBetween(before, after) : EMPTY;
  return moves.size > 0 ? patch.set(MOVES, moves) : patch;
}

/** Whether the keys of the shorter are the first keys of the longer. */
function startsAlike(a: Doc, b: Doc): boolean {
  const others = b.keys();
  for (const key of a.keys()) if (key !== (others.next().value ?? key)) return false;
  return true;
}

/** Equal in their values and in their order. */
export function sameDoc(a: Doc, b: Doc): boolean {
  if (a.size !== b.size || !startsAlike(a, b)) return false;
  for (const [key, value] of a) {
    const other = b.get(key);
    if (isDoc(value) ? !(isDoc(other) && sameDoc(value, other)) : isDoc(other) || !sameData(value, other)) return false;
  }
  return true;
}

/** Merging keeps old keys in place and appends new ones. These moves then give the wanted order. */
function movesBetween(before: Doc, after: Doc): Doc {
  const wanted = [...after.keys()];
  const merged = [...before.keys()].filter((key) => after.has(key)).concat(wanted.filter((key) => !before.has(key)));
  const moves = new Map<string, unknown>();
  let next = 0;
  for (const [index, key] of wanted.entries()) {
    while (moves.has(merged[next] ?? "")) next++;
    if (merged[next] === key) next++;
    else moves.set(key, wanted[index - 1] ?? "");
  }
  return moves;
}

/** Leaves its inputs as they are, and shares what the patch does not touch. */
export function applyPatch(base: Doc, patch: Doc): Doc {
  if (patch.size === 0) return base;
  const result = new Map(base);
  for (const [key, value] of patch) {
    if (key === MOVES) continue;
    const old = result.get(key);
    if (value === null) result.delete(key);
    else result.set(key, isDoc(value) ? applyPatch(isDoc(old) ? old : EMPTY, value) : value);
  }
  const moves = patch.get(MOVES);
  return isDoc(moves) ? moved(result, moves) : result;
}

function moved(doc: Doc, moves: Doc): Doc {
  const keys = [...doc.keys()];
  for (const [key, anchor] of moves) {
    if (!doc.has(key) || (anchor !== "" && !doc.has(String(anchor)))) continue;
    keys.splice(keys.indexOf(key), 1);
    keys.splice(keys.indexOf(String(anchor)) + 1, 0, key);
  }
  return new Map(keys.map((key) => [key, doc.get(key)]));
}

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

/** Each key's most common value, where absence counts as a value and a tie goes to the earliest. */
export function mostCommon(docs: readonly Doc[]): Doc {
  const [first = EMPTY] = docs;
  if (docs.every((doc) => doc === first)) return first;
  const keys = new Set<string>();
  for (const doc of docs) for (const key of doc.keys()) keys.add(key);
  const common = new Map<string, unknown>();
  for (const key of keys) {
    const values = docs.map((doc) => doc.get(key));
    const winner = values.every((value) => value === values[0]) ? values[0] : commonestOf(values);
    if (winner !== undefined) common.set(key, isDoc(winner) ? mostCommon(values.filter(isDoc)) : winner);
  }
  return common;
}

/** All documents count as one value, since they are then merged key by key. */
export function commonestOf<T>(values: readonly T[]): T | undefined {
  const tallies: { value: T; count: number }[] = [];
  for (const value of values) {
    const tally = tallies.find((each) =>
      isDoc(each.value) || isDoc(value) ? isDoc(each.value) && isDoc(value) : sameData(each.value, value),
    );
    if (tally) tally.count++;
    else tallies.push({ value, count: 1 });
  }
  return tallies.sort((a, b) => b.count - a.count)[0]?.value;
}
