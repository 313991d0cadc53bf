import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { CommandError, StoppedError } from "../model/errors.ts";
import type { Workspace } from "../model/workspace.ts";
import { isLiveLock, type LockAttempt, pause, tryLock } from "../sources/lock.ts";
import { writeFailure } from "./file-errors.ts";
import * as journal from "./journal.ts";

const UNCHANGED = "Nothing was changed.";
const UNFINISHED = "The new files are safely staged, and the next command will move them into place.";
const WAIT_STEP_MS = 20;
const WAIT_STEPS = 150;

type Root = Pick<Workspace, "root">;

/** Runs the work as the workspace's only writer, after completing or discarding an interrupted write. */
export async function withWorkspaceLock<T>({ root }: Root, work: () => Promise<T> | T): Promise<T> {
  const lock = writing(UNCHANGED, () => tryLock(join(root, journal.STATE_FOLDER)));
  if ("holder" in lock) throw busy(lock);
  try {
    recover(root);
    return await work();
  } finally {
    lock.release();
  }
}

/** Lets a reader see whole files: finishes an interrupted write, or waits while one is moved into place. */
export function settleWorkspace({ root }: Root): void {
  const folder = join(root, journal.STATE_FOLDER);
  if (!fs.existsSync(folder)) return;
  for (let step = 0; journal.hasCommittedWrite(root); step++) {
    const lock = writing(UNFINISHED, () => recoverIfFree(root));
    if (!("holder" in lock)) return;
    if (step === WAIT_STEPS) throw busy(lock);
    pause(WAIT_STEP_MS);
  }
  try {
    if (!fs.readdirSync(folder).some((name) => isLiveLock(folder, name))) recoverIfFree(root);
  } catch {
    // What is left over was never committed, so a reader that cannot clear it can still read.
  }
}

/**
 * Writes and removes files, all or nothing, and gives the paths that changed. Call it with the lock held.
 * A file outside the workspace is staged with the rest and replaced whole, but no later command completes it.
 */
export function commitFiles({ root }: Root, changes: { write: Map<string, string>; remove?: string[] }): string[] {
  const write = writing(UNCHANGED, () => [...changes.write].filter(([path, text]) => !holds(path, text)));
  const remove = (changes.remove ?? []).filter((path) => !changes.write.has(path) && fs.existsSync(path));
  const foreign = remove.find((path) => !journal.isInside(root, path));
  if (foreign) throw new Error(`${foreign} is outside the workspace, and may not be removed.`);
  if (write.length + remove.length === 0) return [];
  const outside = write.filter(([path]) => !journal.isInside(root, path));
  const inside = write.filter(([path]) => journal.isInside(root, path));
  const createdFolders: string[] = [];
  try {
    for (const [path] of write) createdFolders.push(...prepareFolder(dirname(path)));
    for (const [path, text] of outside) journal.writeDurably(journal.besidePath(path), text);
    journal.stage(root, inside, remove);
    journal.commitStaged(root);
  } catch (error) {
    const leftovers = [...outside.map(([path]) => journal.besidePath(path)).filter(fs.existsSync), ...createdFolders];
    for (const path of leftovers) fs.rmSync(path, { recursive: true, force: true });
    journal.discardStaged(root);
    throw writeFailure(error, UNCHANGED);
  }
  writing(UNFINISHED, () => {
    for (const [path] of outside) fs.renameSync(journal.besidePath(path), path);
    journal.completeCommitted(root);
  });
  return [...write.map(([path]) => path), ...remove];
}

function holds(path: string, text: string): boolean {
  return fs.existsSync(path) && [text, text.replaceAll("\n", "\r\n")].includes(fs.readFileSync(path, "utf8"));
}

/** Makes sure before the commit point that a rename into the folder will work. Gives the topmost folder created. */
function prepareFolder(folder: string): string[] {
  const created = fs.mkdirSync(folder, { recursive: true });
  fs.accessSync(folder, fs.constants.W_OK);
  return created ? [created] : [];
}

function recover(root: string): void {
  writing(UNFINISHED, () => journal.completeCommitted(root));
  writing(UNCHANGED, () => journal.discardStaged(root));
}

function recoverIfFree(root: string): LockAttempt {
  const lock = tryLock(join(root, journal.STATE_FOLDER));
  if ("holder" in lock) return lock;
  try {
    recover(root);
    return lock;
  } finally {
    lock.release();
  }
}

function writing<T>(outcome: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw error instanceof CommandError ? error : writeFailure(error, outcome);
  }
}

function busy({ holder, file }: { holder: string; file: string }): StoppedError {
  return new StoppedError(
    `Another agentx-mirror (${holder}) holds the lock on this workspace. Wait for it to finish. If it is not running, delete ${file}.`,
  );
}
