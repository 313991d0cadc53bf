import { posix } from "node:path";
import { type FileContent, type FsStat, InMemoryFs } from "just-bash";
import type { ReadEntry } from "../job.ts";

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

export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}

/** A file system in memory for one run. Upstream's files appear in it when they are first looked at. */
export class Files extends InMemoryFs {
  /** The files that the script wrote. */
  readonly written = new Set<string>();
  /** Folders whose real content is not known: clones and checkpoints. */
  readonly opaque: string[] = [];
  readonly root: string;
  private readonly programs = new Set<string>();
  private readonly looked = new Set<string>();
  private readonly readEntry: ReadEntry;
  private readonly onUnknown: (path: string) => void;

  constructor(root: string, readEntry: ReadEntry, onUnknown: (path: string) => void) {
    super(undefined, { maxTotalBytes: MAX_BYTES });
    this.root = root;
    this.readEntry = readEntry;
    this.onUnknown = onUnknown;
    for (const folder of [root, "/tmp", "/root"]) this.mkdirSync(folder, { recursive: true });
  }

  /** The path from the repository's root, for a path within it. */
  upstreamPath(path: string): string | undefined {
    return isWithin(this.root, path) ? path.slice(this.root.length + 1) : undefined;
  }

  /** Adds a file that the script did not write. */
  place(path: string, content: string): void {
    super.writeFileSync(path, content, undefined, { mode: 0o755 });
  }

  /** The text of a regular file, without counting its absence as a question to the host. */
  async textAt(path: string): Promise<string | undefined> {
    await this.fetch(path);
    return (await super.exists(path)) && (await super.stat(path)).isFile ? super.readFile(path) : undefined;
  }

  override writeFileSync(path: string, content: FileContent, ...rest: [never?, never?]): void {
    // The shell registers each of its commands as two files, for every run. A name is enough.
    const program = PROGRAM_PATH.exec(path)?.[1];
    if (program) this.programs.add(program);
    else super.writeFileSync(path, content, ...rest);
  }

  override writeFile(path: string, content: FileContent, options?: never): Promise<void> {
    this.looked.add(path);
    this.written.add(path);
    return super.writeFile(path, content, options);
  }

  override async appendFile(path: string, content: FileContent, options?: never): Promise<void> {
    await this.fetch(path);
    this.written.add(path);
    return super.appendFile(path, content, options);
  }

  override async cp(from: string, to: string, options?: never): Promise<void> {
    await this.look(from);
    await super.cp(from, to, options);
    this.written.add(to);
  }

  override async exists(path: string): Promise<boolean> {
    return this.isProgram(path) || this.look(path);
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
    const isThere = await this.look(path);
    if (isThere && this.isOpaque(path) && !this.written.has(path)) this.onUnknown(path);
    return super.readFileBuffer(path);
  }

  override async readdirWithFileTypes(path: string): ReturnType<InMemoryFs["readdirWithFileTypes"]> {
    await this.look(path);
    const relative = this.upstreamPath(path);
    const entry = relative === undefined ? undefined : await this.readEntry(relative);
    if (entry && "names" in entry) await Promise.all(entry.names.map((name) => this.fetch(posix.join(path, name))));
    return super.readdirWithFileTypes(path);
  }

  private isProgram(path: string): boolean {
    return this.programs.has(PROGRAM_PATH.exec(path)?.[1] ?? "");
  }

  isOpaque(path: string): boolean {
    return this.opaque.some((folder) => isWithin(folder, path));
  }

  private async look(path: string): Promise<boolean> {
    if (await super.exists(path)) return true;
    if (await this.fetch(path)) return true;
    if (this.isOpaque(path) || !(isWithin(this.root, path) || isWithin(WORKSPACE, path))) this.onUnknown(path);
    return false;
  }

  private async fetch(path: string): Promise<boolean> {
    const relative = this.upstreamPath(posix.normalize(path).replace(/\/$/, ""));
    if (!relative || this.looked.has(path) || this.isOpaque(path)) return false;
    this.looked.add(path);
    const entry = await this.readEntry(relative);
    if (!entry) return false;
    if ("text" in entry) this.place(path, entry.text);
    else this.mkdirSync(path, { recursive: true });
    return true;
  }
}
