import { extname } from "node:path";
import { unique } from "../../model/collections.ts";
import { TransientLaneError } from "../../model/errors.ts";
import { batched } from "../batch.ts";
import type { CloneOrigin } from "./clone.ts";
import type { Folder } from "./folders.ts";
import type { GitObject } from "./objects.ts";
import { GitError } from "./process.ts";
import type { Store } from "./store.ts";

/** Recipes, configs and scripts: nearly every render reads some of them. */
const PREFETCHED_EXTENSIONS = [".yaml", ".sh"];

/** A local partial clone lacks a file. Unlike other lane errors, this says nothing about upstream. */
export class MissingBlobError extends TransientLaneError {}

export type BlobReader = (id: string, path: string) => Promise<GitObject>;

function blobsOfKinds(roots: Folder[], extensions: Set<string>): Set<string> {
  const ids = new Set<string>();
  const folders = new Set(roots);
  for (const { entries } of folders) {
    for (const [name, entry] of entries) {
      if (entry.kind === "folder") folders.add(entry);
      else if (entry.kind === "link" || extensions.has(extname(name))) ids.add(entry.id);
    }
  }
  return ids;
}

async function missingAmong(store: Store, ids: string[]): Promise<string[]> {
  const listing = await store.ask(["cat-file", "--batch-check=%(objectname)", "--buffer"], `${ids.join("\n")}\n`);
  return listing?.match(/^\w+(?= missing$)/gm) ?? [];
}

/** To save round trips, a missing blob is fetched with all files of its extension in the commits likely to be read. */
function fetchingReader(store: Store, origin: CloneOrigin, likelyCommits: () => Promise<string[]>): BlobReader {
  const extensions = new Set(PREFETCHED_EXTENSIONS);
  const fetchWithOthers = batched<string>(async (ids) => {
    const needed = await missingAmong(store, ids);
    if (needed.length === 0) return;
    const opened = await Promise.allSettled((await likelyCommits()).map((commit) => store.rootOf(commit)));
    const roots = opened.flatMap((root) => (root.status === "fulfilled" ? [root.value] : []));
    const likely = await missingAmong(store, [...blobsOfKinds(roots, extensions)]);
    await origin.fetchBlobs(unique([...needed, ...likely]));
  });

  return async (id, path) => {
    const present = await store.objects.read(id);
    if (present) return present;
    if (extname(path)) extensions.add(extname(path));
    await fetchWithOthers(id);
    const fetched = await store.objects.read(id);
    if (!fetched) throw new GitError(`the content of ${path} is missing`);
    return fetched;
  };
}

function localReader(store: Store): BlobReader {
  return async (id, path) => {
    const blob = await store.objects.read(id).catch((error) => {
      if (!(error instanceof GitError && error.message.includes("promisor remote"))) throw error;
    });
    if (blob) return blob;
    throw new MissingBlobError(`${path} is not in the local partial clone: give --repo a full clone, or its URL`);
  };
}

export function createBlobReader(store: Store, likelyCommits: () => Promise<string[]>): BlobReader {
  const { origin } = store.clone;
  const read = origin ? fetchingReader(store, origin, likelyCommits) : localReader(store);
  return (id, path) => store.repairing(() => read(id, path));
}
