import type { Budget, Cost } from "../model/budget.ts";
import { LaneError, TransientLaneError } from "../model/errors.ts";
import type { Result } from "../model/result.ts";
import { errorOf, failureOf, success } from "../model/result.ts";
import type { Tree } from "../model/upstream.ts";
import { digestOf } from "../sources/digest.ts";
import { buildCache } from "../sources/disk-cache.ts";

/** What a render asked its tree, and the answers. The same answers give the same result at any commit. */
interface Questions {
  blobs: [path: string, id: string | null][];
  folders: [folder: string, listing: string][];
}

type RenderEntry<Point> = Questions & { result: Result<Point[]>; cost: Cost };
type Render<Point> = (tree: Tree) => Promise<Point[]>;

/** A lane is seen at the pin, at its runs' commits and in overlays. */
const ENTRIES_PER_KEY = 6;

type RenderCache<Point> = (tree: Tree, key: unknown, budget: Budget, render: Render<Point>) => Promise<Point[]>;

/** Keeps lanes on disk, each with what it read and what it cost. `render` spends from the same budget. */
export function openRenderCache<Point>(name: string): RenderCache<Point> {
  const running = new Map<string, Promise<unknown>>();
  return async (tree, key, budget, render) => {
    const id = digestOf(key);
    // One lane at two commits often reads the same blobs: the second waits for the first's entry.
    const turn = (running.get(id) ?? Promise.resolve()).then(() => resultFor(name, id, tree, budget, render));
    running.set(
      id,
      turn.catch(() => undefined),
    );
    const result = await turn;
    if (!result.ok) throw errorOf(result);
    return result.value;
  };
}

async function resultFor<Point>(
  name: string,
  id: string,
  tree: Tree,
  budget: Budget,
  render: Render<Point>,
): Promise<Result<Point[]>> {
  const cache = buildCache<RenderEntry<Point>[]>(name);
  const entries = cache.get(id) ?? [];
  const known = entries.find((entry) => givesSameAnswers(tree, entry));
  if (known) {
    budget.record(known.cost);
    return known.result;
  }
  const watch = watched(tree);
  const result: Result<Point[]> = await render(watch.tree).then(success, (error) => {
    if (!(error instanceof LaneError) || error instanceof TransientLaneError) throw error;
    return failureOf(error);
  });
  cache.set(id, [{ ...watch.questions(), result, cost: budget.spent }, ...entries].slice(0, ENTRIES_PER_KEY));
  // Through JSON, so that a cold result has exactly the form of a warm one.
  return JSON.parse(JSON.stringify(result));
}

function givesSameAnswers(tree: Tree, { blobs, folders }: Questions): boolean {
  return (
    blobs.every(([path, id]) => (tree.blobId(path) ?? null) === id) &&
    folders.every(([folder, listing]) => digestOf(tree.list(folder)) === listing)
  );
}

function watched(tree: Tree): { tree: Tree; questions(): Questions } {
  const paths = new Set<string>();
  const folders = new Set<string>();
  let outage: unknown;
  return {
    tree: {
      commit: tree.commit,
      blobId(path) {
        paths.add(path);
        return tree.blobId(path);
      },
      list(folder) {
        folders.add(folder);
        return tree.list(folder);
      },
      read(path) {
        paths.add(path);
        return tree.read(path).catch((error) => {
          if (!(error instanceof LaneError) || error instanceof TransientLaneError) outage = error;
          throw error;
        });
      },
    },
    questions() {
      // A render may have taken a failed read for a missing file, so its result is not to be trusted.
      if (outage) throw outage;
      return {
        blobs: [...paths].map((path) => [path, tree.blobId(path) ?? null]),
        folders: [...folders].map((folder) => [folder, digestOf(tree.list(folder))]),
      };
    },
  };
}
