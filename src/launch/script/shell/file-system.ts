import { posix } from "node:path";
import { type FileContent, type FsStat, InMemoryFs } from "just-bash";
import type { ReadEntry } from "../job.ts";
import { UNKNOWN } from "./probes.ts";
import { type Signal, signalAt } from "./signals.ts";

/** Where the repository is mounted, unless the launcher says otherwise. */
export const WORKSPACE = "/workspace";

const PROGRAM_PATH = /^(?:\/usr)?\/bin\/([^/]+)$/;
const PROGRAM: FsStat = {
  isFile: true,
  isDirectory: false,
  isSymbolicLink: false,
  mode: 0o755,
  size: 0,
  mtime: new Date(0),
};
const MAX_BYTES = 16 * 1024 * 1024;

interface FileWatcher {
  trace(): { written: Set<string>; clones: string[] };
  /** Called for a file that is missing here, but that the real host may have. */
  onMissing(path: string): void;
  onRead(path: string): void;
  onSignal(signal: Signal, detail: string): Promise<void>;
}

export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}

/** The path from the repository's root, for a path that lies in the repository and not in a clone within it. */
export function upstreamPath(path: string, root: string, clones: string[]): string | undefined {
  const isUpstream =
    isWithin(root, path) && !path.includes(UNKNOWN) && !clones.some((folder) => isWithin(folder, path));
  return isUpstream ? path.slice(root.length + 1) : undefined;
}

/** A file system in memory. Upstream's files appear in it when they are first looked at. */
export class Files extends InMemoryFs {
  /** What has been read since a command last emptied this list. */
  readonly reads: Uint8Array[] = [];
  private readonly root: string;
  private readonly readEntry: ReadEntry;
  private readonly watcher: FileWatcher;
  private programs = new Set<string>();
  private removals = 0;
  private fetched = new Set<string>();

  constructor(root: string, readEntry: ReadEntry, watcher: FileWatcher) {
    super(undefined, { maxTotalBytes: MAX_BYTES });
    this.root = root;
    this.readEntry = readEntry;
    this.watcher = watcher;
    for (const folder of [root, "/tmp", "/root"]) this.mkdirSync(folder, { recursive: true });
  }

  upstreamPath(path: string): string | undefined {
    return upstreamPath(path, this.root, this.watcher.trace().clones);
  }

  /** Adds a file that the script did not write. */
  place(path: string, content: FileContent, mode = 0o755): void {
    super.writeFileSync(path, content, undefined, { mode });
  }

  /** The text of a regular file, without counting its absence as a question to the host. */
  async textAt(path: string): Promise<string | undefined> {
    if (await super.exists(path)) return (await super.stat(path)).isFile ? this.readFile(path) : undefined;
    const relative = this.fetched.has(path) ? undefined : this.upstreamPath(path);
    const entry = relative ? await this.readEntry(relative) : undefined;
    return entry && "text" in entry ? entry.text : undefined;
  }

  /** Each shell registers its own commands, and must not find another's. Call the result when the shell ends. */
  enterShell(): () => void {
    const outer = this.programs;
    this.programs = new Set();
    return () => {
      this.programs = outer;
    };
  }

  /** Gives a function that puts everything back as it is now. */
  async snapshot(): Promise<() => Promise<void>> {
    const fetched = new Set(this.fetched);
    const restorers = new Map<string, () => unknown>();
    for (const path of this.getAllPaths()) restorers.set(path, await this.restorerOf(path));
    return async () => {
      for (const path of this.getAllPaths()) {
        if (!restorers.has(path) || !(await super.lstat(path)).isDirectory)
          await this.rm(path, { recursive: true, force: true });
      }
      for (const restore of restorers.values()) await restore();
      this.fetched = new Set(fetched);
    };
  }

  override writeFileSync(path: string, content: FileContent, ...rest: [never?, never?]): void {
    // The shell registers each of its commands as two files, for every run. A name is enough.
    const program = PROGRAM_PATH.exec(path)?.[1];
    if (program) this.programs.add(program);
    else super.writeFileSync(path, content, ...rest);
  }

  override writeFile(path: string, content: FileContent, options?: never): Promise<void> {
    this.noteWrite(path);
    return super.writeFile(path, content, options);
  }

  override async appendFile(path: string, content: FileContent, options?: never): Promise<void> {
    await this.fetch(path);
    this.noteWrite(path);
    return super.appendFile(path, content, options);
  }

  override async cp(from: string, to: string, options?: never): Promise<void> {
    await this.look(from);
    await super.cp(from, to, options);
    this.noteWrite(to);
  }

  override async rm(path: string, options?: { recursive?: boolean; force?: boolean }): Promise<void> {
    // Emptying a folder lists it, which must not fetch all of upstream below it.
    this.removals++;
    await super.rm(path, options).finally(() => this.removals--);
    this.fetched.add(path);
  }

  override async exists(path: string): Promise<boolean> {
    const sent = signalAt(path);
    if (sent) await this.watcher.onSignal(sent.signal, sent.detail);
    return !!sent || this.isProgram(path) || this.look(path);
  }

  override async stat(path: string): Promise<FsStat> {
    if (this.isProgram(path)) return PROGRAM;
    await this.look(path);
    return super.stat(path);
  }

  override async lstat(path: string): Promise<FsStat> {
    await this.look(path);
    return super.lstat(path);
  }

  override async readFileBuffer(path: string): Promise<Uint8Array> {
    if (await this.look(path)) this.watcher.onRead(path);
    const content = await super.readFileBuffer(path);
    this.reads.push(content);
    return content;
  }

  override async readdirWithFileTypes(path: string): ReturnType<InMemoryFs["readdirWithFileTypes"]> {
    await this.look(path);
    const relative = this.removals > 0 ? undefined : this.upstreamPath(path);
    const entry = relative === undefined ? undefined : await this.readEntry(relative);
    for (const name of entry && "names" in entry ? entry.names : []) await this.fetch(posix.join(path, name));
    return super.readdirWithFileTypes(path);
  }

  private async restorerOf(path: string): Promise<() => unknown> {
    const { isDirectory, isSymbolicLink, mode } = await super.lstat(path);
    if (isDirectory) return () => this.mkdirSync(path, { recursive: true });
    const content = isSymbolicLink ? await this.readlink(path) : await super.readFileBuffer(path);
    return () => (typeof content === "string" ? this.symlink(content, path) : this.place(path, content, mode));
  }

  private noteWrite(path: string): void {
    this.fetched.add(path);
    this.watcher.trace().written.add(path);
  }

  private isProgram(path: string): boolean {
    return this.programs.has(PROGRAM_PATH.exec(path)?.[1] ?? "");
  }

  private async look(path: string): Promise<boolean> {
    if ((await super.exists(path)) || (await this.fetch(path))) return true;
    const isOurs = this.upstreamPath(path) !== undefined || (this.root !== WORKSPACE && isWithin(WORKSPACE, path));
    if (!isOurs) this.watcher.onMissing(path);
    return false;
  }

  private async fetch(path: string): Promise<boolean> {
    const relative = this.upstreamPath(posix.resolve("/", path));
    if (!relative || this.fetched.has(path)) return false;
    this.fetched.add(path);
    const entry = await this.readEntry(relative);
    if (!entry) return false;
    if ("text" in entry) this.place(path, entry.text);
    else this.mkdirSync(path, { recursive: true });
    return true;
  }
}
