import { existsSync, lstatSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { messageOf, UsageError } from "../model/errors.ts";
import { openRepository } from "../sources/repository.ts";
import type { CheckoutFiles } from "./target.ts";

function reading<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new UsageError(`Cannot read ${path}: ${messageOf(error)}. Fix or remove it.`);
  }
}

/** With links resolved, as far as the path exists. */
function realPathOf(path: string): string {
  const exists = reading(path, () => lstatSync(path, { throwIfNoEntry: false }));
  return exists ? reading(path, () => realpathSync(path)) : join(realPathOf(dirname(path)), basename(path));
}

/** The absolute path, once it is certain that neither `..` nor a link leads out of the checkout. */
export function pathInside(root: string, path: string): string {
  const real = realPathOf(resolve(root, path));
  const below = relative(realPathOf(resolve(root)), real);
  if (isAbsolute(below) || below.split(sep).some((step) => step === ".." || step === ".git")) {
    throw new UsageError(`${path} leads out of the files of ${root}. Remove the link, or fix pipeline/targets.yaml.`);
  }
  return real;
}

/** Links are not followed. */
function filesBelow(root: string, folder: string): string[] {
  const full = join(root, folder);
  return reading(full, () => readdirSync(full, { withFileTypes: true })).flatMap((entry) => {
    const path = folder ? `${folder}/${entry.name}` : entry.name;
    if (entry.name === ".git" || entry.name === "node_modules") return [];
    if (entry.isDirectory()) return filesBelow(root, path);
    return entry.isFile() ? [path] : [];
  });
}

export function filesOf(root: string): CheckoutFiles {
  if (existsSync(root) && !statSync(root).isDirectory()) {
    throw new UsageError(`${root} is not a folder. Give the root of a checkout.`);
  }
  return {
    list: (folder) => (existsSync(join(root, folder)) ? filesBelow(root, folder).sort() : []),
    async read(path) {
      const full = pathInside(root, path);
      return existsSync(full) ? reading(full, () => readFileSync(full, "utf8")) : undefined;
    },
  };
}

/** Runs the work on the checkout's files at git `HEAD`. Without a commit, it uses the files on disk. */
export async function withCommittedFiles<T>(root: string, work: (files: CheckoutFiles) => Promise<T>): Promise<T> {
  if (!existsSync(join(root, ".git"))) return work(filesOf(root));
  const repository = await openRepository(resolve(root), { branch: "HEAD" });
  try {
    const head = await repository.resolve("HEAD").catch(() => undefined);
    if (!head) return await work(filesOf(root));
    const tree = await repository.tree(head);
    return await work({
      list: (folder) => tree.list(folder),
      read: async (path) => (tree.blobId(path) ? tree.read(path) : undefined),
    });
  } finally {
    repository.close();
  }
}
