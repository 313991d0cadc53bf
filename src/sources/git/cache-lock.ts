import { lstatSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const POLL_MS = 50;
/** No fetch takes this long: the holder's process id now belongs to another program. */
const ABANDONED_AFTER_MS = 15 * 60_000;

function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException).code;
}

/** A link is made together with its content, so a lock always names its holder. */
function tryToLock(path: string): boolean {
  try {
    symlinkSync(String(process.pid), path);
    return true;
  } catch (error) {
    if (codeOf(error) === "EEXIST") return false;
    throw error;
  }
}

function isAbandoned(path: string): boolean {
  try {
    if (Date.now() - lstatSync(path).mtimeMs > ABANDONED_AFTER_MS) return true;
    process.kill(Number(readlinkSync(path)), 0);
    return false;
  } catch (error) {
    return codeOf(error) !== "ENOENT" && codeOf(error) !== "EPERM";
  }
}

/** Waits until no other process writes to the cached clone. Readers need no lock. */
export async function withCacheLock<T>(path: string, work: () => Promise<T>): Promise<T> {
  while (!tryToLock(path)) {
    if (isAbandoned(path)) rmSync(path, { force: true, recursive: true });
    else await sleep(POLL_MS);
  }
  try {
    return await work();
  } finally {
    rmSync(path, { force: true });
  }
}
