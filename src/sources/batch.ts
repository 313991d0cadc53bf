import { setImmediate as nextTurn } from "node:timers/promises";

/** Joins into one call the requests that are made in the same turn, or while the previous call is under way. */
export function batched<T>(handle: (items: T[]) => Promise<void>): (...items: T[]) => Promise<void> {
  let gathering: { items: Set<T>; done: Promise<void> } | undefined;
  let previous: Promise<unknown> = Promise.resolve();

  async function run(items: Set<T>): Promise<void> {
    await previous;
    await nextTurn();
    gathering = undefined;
    return handle([...items]);
  }

  return (...items) => {
    if (!gathering) {
      const batch = new Set<T>();
      gathering = { items: batch, done: run(batch) };
      previous = gathering.done.catch(() => {});
    }
    for (const item of items) gathering.items.add(item);
    return gathering.done;
  };
}
