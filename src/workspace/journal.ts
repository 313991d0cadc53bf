import * as fs from "node:fs";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { errorCode, StoppedError } from "../model/errors.ts";

/** Holds the lock and a write in progress. It exists only while a command runs, or after one was killed. */
export const STATE_FOLDER = ".agentx-mirror";

const STAGED = "staged";
const COMMITTED = "committed";
const MANIFEST = "manifest.json";

/** Paths from the workspace's root. The new text of `write[n]` is in the file named n. */
interface Manifest {
  write: string[];
  remove: string[];
}

export function isInside(root: string, path: string): boolean {
  const below = relative(root, resolve(root, path));
  return below !== "" && below.split(sep)[0] !== ".." && !isAbsolute(below);
}

export function hasCommittedWrite(root: string): boolean {
  return fs.existsSync(join(root, STATE_FOLDER, COMMITTED));
}

export function stage(root: string, write: [path: string, text: string][], remove: string[]): void {
  const folder = join(root, STATE_FOLDER, STAGED);
  fs.mkdirSync(folder, { recursive: true });
  for (const [index, [, text]] of write.entries()) writeDurably(join(folder, String(index)), text);
  const fromRoot = (path: string): string => relative(root, path);
  const manifest: Manifest = { write: write.map(([path]) => fromRoot(path)), remove: remove.map(fromRoot) };
  writeDurably(join(folder, MANIFEST), JSON.stringify(manifest));
}

/** The commit point: before this rename the old files count, and after it the new ones. */
export function commitStaged(root: string): void {
  fs.renameSync(join(root, STATE_FOLDER, STAGED), join(root, STATE_FOLDER, COMMITTED));
}

export function discardStaged(root: string): void {
  fs.rmSync(join(root, STATE_FOLDER, STAGED), { recursive: true, force: true });
}

/** Moves committed files into place. It can be interrupted and repeated any number of times. */
export function completeCommitted(root: string): void {
  const folder = join(root, STATE_FOLDER, COMMITTED);
  const { write, remove } = readManifest(root, join(folder, MANIFEST));
  for (const [index, path] of write.entries()) {
    const source = join(folder, String(index));
    if (fs.existsSync(source)) moveFile(source, join(root, path));
  }
  for (const path of remove) fs.rmSync(join(root, path), { force: true });
  fs.rmSync(folder, { recursive: true, force: true });
}

export function writeDurably(path: string, text: string): void {
  const descriptor = fs.openSync(path, "w");
  try {
    fs.writeFileSync(descriptor, text);
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** A temporary name on the destination's own file system. */
export function besidePath(path: string): string {
  return `${path}.agentx-mirror-new`;
}

function moveFile(source: string, destination: string): void {
  fs.mkdirSync(dirname(destination), { recursive: true });
  try {
    fs.renameSync(source, destination);
  } catch (error) {
    if (errorCode(error) !== "EXDEV") throw error;
    fs.copyFileSync(source, besidePath(destination));
    fs.renameSync(besidePath(destination), destination);
    fs.rmSync(source);
  }
}

/** Without a manifest, everything was moved and only the folder's removal was interrupted. */
function readManifest(root: string, file: string): Manifest {
  if (!fs.existsSync(file)) return { write: [], remove: [] };
  const manifest = parseManifest(fs.readFileSync(file, "utf8"));
  if (manifest && [...manifest.write, ...manifest.remove].every((path) => isInside(root, path))) return manifest;
  throw new StoppedError(
    `${file} is damaged, so an interrupted write cannot be completed. Delete ${dirname(file)} and sync again.`,
  );
}

function parseManifest(text: string): Manifest | undefined {
  try {
    const { write, remove } = JSON.parse(text);
    return { write: write.map(String), remove: remove.map(String) };
  } catch {
    return undefined;
  }
}
