import { sameData } from "../../model/same-data.ts";
import { type Doc, EMPTY, isDoc } from "./patch.ts";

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
