import { remember } from "../model/collections.ts";
import { LaneError, TransientLaneError } from "../model/errors.ts";
import type { Tree } from "../model/upstream.ts";
import { digestOf } from "../sources/digest.ts";

/** What a computation asked its tree, and the answers. */
export interface Questions {
  blobs: [path: string, id: string | null][];
  folders: [folder: string, listing: string][];
}

/** Gives a test of whether this tree has the same answers. It asks each question once. */
export function fitTo(tree: Tree): (questions: Questions) => boolean {
  const [ids, listings] = [new Map<string, string | null>(), new Map<string, string>()];
  return ({ blobs, folders }) =>
    blobs.every(([path, id]) => remember(ids, path, () => tree.blobId(path) ?? null) === id) &&
    folders.every(([folder, listing]) => remember(listings, folder, () => digestOf(tree.list(folder))) === listing);
}

/** `fits` asks the tree as a computation would, so that an outer computation's questions include an inner one's. */
export function watched(tree: Tree): { tree: Tree; fits(questions: Questions): boolean; questions(): Questions } {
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
    fits: fitTo(tree),
    questions() {
      // A computation may have taken a failed read for a missing file, so its result is not to be trusted.
      if (outage) throw outage;
      return {
        blobs: [...paths].map((path) => [path, tree.blobId(path) ?? null]),
        folders: [...folders].map((folder) => [folder, digestOf(tree.list(folder))]),
      };
    },
  };
}
