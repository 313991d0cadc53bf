import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { digestOf } from "./digest.ts";
import { cachePath, toolVersion } from "./installation.ts";

/** Facts that never change, such as what an image digest holds, kept on disk. */
export interface FactCache<T> {
  get(key: unknown): T | undefined;
  set(key: unknown, value: T): void;
  /** Nothing is kept if the lookup fails, or gives undefined. */
  lookUp<Found extends T | undefined>(key: unknown, find: () => Promise<Found>): Promise<T | Found>;
}

export function factCache<T>(name: string): FactCache<T> {
  const version = toolVersion();
  const fileOf = (key: unknown): string => cachePath("facts", name, digestOf([version, key]));
  const cache: FactCache<T> = {
    get: (key) => read(fileOf(key)),
    set: (key, value) => write(fileOf(key), JSON.stringify(value)),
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

function write(file: string, text: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(`${file}.${process.pid}`, `${digestOf(text)}\n${text}`);
    renameSync(`${file}.${process.pid}`, file);
  } catch {
    // A cache that cannot be written only costs time.
  }
}
