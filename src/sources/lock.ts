import { randomBytes } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { errorCode } from "../model/errors.ts";

const LOCK_NAME = /^lock\.(\d+)\.(\d+)\.\w+@(.*)$/;
const HEARTBEAT_MS = 5_000;
/** A process on another host cannot be asked whether it lives, so it counts as dead after this much silence. */
const SILENCE_MS = 300_000;
const ATTEMPTS = 4;

export type LockAttempt = { release(): void } | { holder: string; file: string };

/**
 * Each contender adds an empty file named after itself, and holds the lock if no other living process has one.
 * A dead process's file is removed by its own name, so recovering never takes away a fresh lock.
 */
export function tryLock(folder: string, attempts = ATTEMPTS): LockAttempt {
  const name = `lock.${process.pid}.${statusOf(process.pid)?.started ?? 0}.${randomBytes(4).toString("hex")}@${host()}`;
  const file = join(folder, name);
  for (let attempt = 1; ; attempt++) {
    createFile(folder, file);
    const rival = readdirSync(folder).find((other) => other !== name && isLiveLock(folder, other));
    if (rival === undefined) return hold(folder, file);
    rmSync(file, { force: true });
    if (attempt === attempts)
      return { holder: rival.replace(LOCK_NAME, "process $1 on $3"), file: join(folder, rival) };
    // Two that start together both give way, so each waits a random time before it tries again.
    pause(5 + Math.random() * 25);
  }
}

/** Waits for the lock as long as it takes, and runs the work with it held. */
export async function withLock<T>(folder: string, work: () => Promise<T>): Promise<T> {
  for (;;) {
    const lock = tryLock(folder, 1);
    if ("release" in lock) return work().finally(lock.release);
    await sleep(25 + Math.random() * 50);
  }
}

export function pause(milliseconds: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}

/** Removes the lock file if its process is dead. */
export function isLiveLock(folder: string, name: string): boolean {
  const [, pid, started, owner] = LOCK_NAME.exec(name) ?? [];
  if (pid === undefined) return false;
  const file = join(folder, name);
  const touched = statSync(file, { throwIfNoEntry: false })?.mtimeMs;
  if (touched === undefined) return false;
  const isLive = owner === host() ? isRunning(Number(pid), started) : Date.now() - touched < SILENCE_MS;
  if (!isLive) rmSync(file, { force: true });
  return isLive;
}

function createFile(folder: string, file: string): void {
  try {
    mkdirSync(folder, { recursive: true });
    writeFileSync(file, "");
  } catch (error) {
    // The last holder removed the folder just now.
    if (errorCode(error) !== "ENOENT") throw error;
    mkdirSync(folder, { recursive: true });
    writeFileSync(file, "");
  }
}

function hold(folder: string, file: string): LockAttempt {
  const heartbeat = setInterval(
    () => ignoringErrors(() => utimesSync(file, new Date(), new Date())),
    HEARTBEAT_MS,
  ).unref();
  function release(): void {
    clearInterval(heartbeat);
    process.off("exit", release);
    ignoringErrors(() => rmSync(file));
    ignoringErrors(() => rmdirSync(folder));
  }
  process.on("exit", release);
  return { release };
}

function ignoringErrors(action: () => void): void {
  try {
    action();
  } catch {
    // What stays behind is harmless, and the next command clears it.
  }
}

function host(): string {
  return hostname()
    .replace(/[^\w.-]/g, "_")
    .slice(0, 64);
}

/** The start time tells a process from a later one with the same id, as is usual in containers. */
function isRunning(pid: number, started: string | undefined): boolean {
  const status = statusOf(pid);
  if (status) return status.started === started && !status.isZombie;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}

/** Known on Linux only. */
function statusOf(pid: number): { started?: string; isZombie: boolean } | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return { started: fields[19], isZombie: fields[0] === "Z" };
  } catch {
    return undefined;
  }
}
