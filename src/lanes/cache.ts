import { Budget, type Cost } from "../model/budget.ts";
import { LaneError, TransientLaneError } from "../model/errors.ts";
import { errorOf, failureOf, type Result, success } from "../model/result.ts";
import type { Tree } from "../model/upstream.ts";
import { digestOf } from "../sources/digest.ts";
import { buildCache } from "../sources/disk-cache.ts";
import { type Questions, watched } from "./questions.ts";

/**
 * What the tool computes from upstream, kept on disk under everything that it was computed from. A LaneError is kept
 * like a value, and so is the cost, which `compute` spends from the same budget. Values are plain data, and shared.
 */
export interface ComputationCache {
  /** For a result that follows from the key alone, such as one that names commits. */
  byKey<T extends object>(key: unknown, compute: () => Promise<T>, budget?: Budget): Promise<T>;
  /** For one that also follows from the files that it reads. It is reused at any commit where those are the same. */
  byReads<T extends object>(key: unknown, tree: Tree, compute: (tree: Tree) => Promise<T>, budget?: Budget): Promise<T>;
}

/** `result` holds the digest of the value, so that a value which many entries have is stored once. */
interface CacheEntry {
  result: Result<string>;
  cost: Cost;
  questions?: Questions;
}

/** A lane is seen at the pin, at its runs' commits, and at the head and the base of many pull requests. */
const ENTRIES_PER_KEY = 64;

export function openComputationCache(): ComputationCache {
  const disk = buildCache<unknown>();
  const values = new Map<string, object | undefined>();
  const digests = new WeakMap<object, string>();
  const turns = new Map<string, Promise<unknown>>();
  const failuresBefore = TransientLaneError.count;

  function load(digest: string): object | undefined {
    const value = values.get(digest) ?? (disk.get(digest) as object | undefined);
    values.set(digest, value);
    if (value) digests.set(value, digest);
    return value;
  }

  function store(value: object): string {
    const known = digests.get(value);
    if (known) return known;
    const text = JSON.stringify(value);
    const digest = digestOf(text);
    if (values.get(digest)) return digest;
    disk.setText(digest, text);
    // Through JSON, so that a cold result has exactly the form of a warm one.
    values.set(digest, JSON.parse(text));
    return digest;
  }

  async function lookUpOrCompute<T extends object>(
    id: string,
    budget: Budget,
    compute: () => Promise<T>,
    watch?: ReturnType<typeof watched>,
  ): Promise<T> {
    const entries = (disk.get(id) as CacheEntry[] | undefined) ?? [];
    let entry = entries.find(
      ({ questions, result }) => (!questions || watch?.fits(questions)) && (!result.ok || load(result.value)),
    );
    if (entry) budget.record(entry.cost);
    else {
      const result = await compute().then(
        (value) => success(store(value)),
        (error) =>
          error instanceof LaneError && !(error instanceof TransientLaneError)
            ? failureOf(error)
            : Promise.reject(error),
      );
      entry = { result, cost: budget.spent, questions: watch?.questions() };
      // Unless its reads were watched, it may have swallowed a failure that another try would not repeat.
      if (watch || TransientLaneError.count === failuresBefore)
        disk.set(id, [entry, ...entries].slice(0, ENTRIES_PER_KEY));
    }
    if (!entry.result.ok) throw errorOf(entry.result);
    return load(entry.result.value) as T;
  }

  /** Work on one key takes turns, since the second often finds the first's entry. */
  function inTurn<T>(key: unknown, work: (id: string) => Promise<T>): Promise<T> {
    const id = digestOf(["entries", key]);
    const turn = (turns.get(id) ?? Promise.resolve()).then(() => work(id));
    turns.set(
      id,
      turn.catch(() => undefined),
    );
    return turn;
  }

  return {
    byKey: (key, compute, budget = new Budget()) => inTurn(key, (id) => lookUpOrCompute(id, budget, compute)),
    byReads(key, tree, compute, budget = new Budget()) {
      const watch = watched(tree);
      return inTurn(key, (id) => lookUpOrCompute(id, budget, () => compute(watch.tree), watch));
    },
  };
}
