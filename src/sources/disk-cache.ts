import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { digestOf } from "./digest.ts";
import { buildId, cachePath, toolVersion } from "./installation.ts";

/** JSON values on disk. An entry that is corrupt, or cannot be written, only costs time. */
interface DiskCache<T> {
  get(key: unknown): T | undefined;
  set(key: unknown, value: T): void;
  /** For a value that is already JSON. */
  setText(key: unknown, json: string): void;
  /** Nothing is kept if the lookup fails, or gives undefined. */
  lookUp<Found extends T | undefined>(key: unknown, find: () => Promise<Found>): Promise<T | Found>;
}

const MAX_FOLDER_BYTES = 256 * 2 ** 20;
const trimmed = new Set<string>();

/** For facts about the world that never change, such as what an image digest holds. */
export function factCache<T>(name: string): DiskCache<T> {
  const version = toolVersion();
  return diskCache((key) => cachePath("facts", name, digestOf([version, key])));
}

/** For what this build of the tool computes. Its first entry clears away those of other builds. */
export function buildCache<T>(): DiskCache<T> {
  const folder = cachePath("builds", buildId());
  return diskCache(
    (key) => join(folder, digestOf(key)),
    () => removeSiblings(folder),
  );
}

/** One file a key, in a folder of the caller's choice. */
export function folderCache<T>(folder: string): DiskCache<T> {
  return diskCache((key) => join(folder, digestOf(key)));
}

function diskCache<T>(fileOf: (key: unknown) => string, onNewFolder?: () => void): DiskCache<T> {
  const cache: DiskCache<T> = {
    get: (key) => read(fileOf(key)),
    set: (key, value) => cache.setText(key, JSON.stringify(value)),
    setText: (key, json) => write(fileOf(key), json, onNewFolder),
    async lookUp(key, find) {
      const known = cache.get(key);
      if (known !== undefined) return known;
      const found = await find();
      if (found !== undefined) cache.set(key, found);
      return found;
    },
  };
  return cache;
}

function read<T>(file: string): T | undefined {
  try {
    const [checksum, text = ""] = readFileSync(file, "utf8").split("\n");
    return checksum === digestOf(text) ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

function write(file: string, text: string, onNewFolder?: () => void): void {
  try {
    if (mkdirSync(dirname(file), { recursive: true })) onNewFolder?.();
    if (!trimmed.has(dirname(file))) trimFolder(dirname(file));
    writeFileSync(`${file}.${process.pid}`, `${digestOf(text)}\n${text}`);
    renameSync(`${file}.${process.pid}`, file);
  } catch {
    // The value is computed again next time.
  }
}

function removeSiblings(folder: string): void {
  const others = readdirSync(dirname(folder)).filter((name) => name !== basename(folder));
  for (const name of others) rmSync(join(dirname(folder), name), { recursive: true, force: true });
}

/** Runs before a command's first write to a folder. If that is over its limit, the newest half of the limit stays. */
export function trimFolder(folder: string, limit = MAX_FOLDER_BYTES): void {
  trimmed.add(folder);
  const files = readdirSync(folder).flatMap((name) => {
    const stats = statSync(join(folder, name), { throwIfNoEntry: false });
    return stats ? { name, size: stats.size, time: stats.mtimeMs } : [];
  });
  let total = files.reduce((sum, { size }) => sum + size, 0);
  if (total <= limit) return;
  for (const { name, size } of files.sort((a, b) => a.time - b.time)) {
    if (total <= limit / 2) return;
    rmSync(join(folder, name), { force: true });
    total -= size;
  }
}
