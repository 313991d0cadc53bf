import type { ChildProcessWithoutNullStreams } from "node:child_process";
import type { Socket } from "node:net";
import { gitFailure, spawnGit } from "./process.ts";

export const MAX_OBJECT_MIB = 16;

export interface GitObject {
  id: string;
  type: string;
  /** Absent where the object is larger than the limit. */
  content?: Buffer;
}

interface ObjectRequest {
  name: string;
  resolve(object: GitObject | undefined): void;
  reject(error: Error): void;
}

interface PendingObject {
  object: GitObject;
  /** The bytes still to come, with the newline that ends them. */
  remaining: number;
}

/** Reads objects through one long-lived `git cat-file --batch`, which never keeps the program alive while idle. */
export class ObjectReader {
  private readonly gitDir: string;
  private readonly requests: ObjectRequest[] = [];
  private child?: ChildProcessWithoutNullStreams;
  private header = "";
  private reply?: PendingObject;

  constructor(gitDir: string) {
    this.gitDir = gitDir;
  }

  /** The object that an id or a revision names, or undefined if the repository has none. */
  read(name: string): Promise<GitObject | undefined> {
    return new Promise((resolve, reject) => {
      this.requests.push({ name, resolve, reject });
      if (!this.child) return this.start();
      if (this.requests.length === 1) this.keepAlive("ref");
      this.child.stdin.write(`${name}\n`);
    });
  }

  /** Ends git. Reads that are under way, and later ones, get a new process. */
  stop(): void {
    this.child?.kill();
    this.child = undefined;
    if (this.requests.length > 0) this.start();
  }

  private start(): void {
    const child = spawnGit(["cat-file", "--batch"], { GIT_DIR: this.gitDir });
    let stderr = "";
    this.child = child;
    this.header = "";
    this.reply = undefined;
    child.stdout.on("data", (chunk: Buffer) => child === this.child && this.receive(chunk));
    child.stderr.on("data", (chunk) => {
      stderr = `${stderr}${chunk}`.slice(-2000);
    });
    child.on("error", (error) => child === this.child && this.fail(error.message));
    child.on("close", () => child === this.child && this.fail(stderr || "git cat-file was stopped"));
    child.stdin.write(this.requests.map(({ name }) => `${name}\n`).join(""));
  }

  /** Git exits on an object that it cannot read. Only that read fails; those behind it go to a new process. */
  private fail(stderr: string): void {
    this.requests.shift()?.reject(gitFailure(stderr));
    this.stop();
  }

  private receive(chunk: Buffer): void {
    let rest = chunk;
    while (rest.length > 0) rest = this.reply ? this.receiveContent(rest, this.reply) : this.receiveHeader(rest);
  }

  private receiveHeader(chunk: Buffer): Buffer {
    const end = chunk.indexOf("\n");
    this.header += chunk.toString("latin1", 0, end < 0 ? chunk.length : end);
    if (end < 0) return Buffer.alloc(0);
    const [id = "", type = "", digits] = this.header.split(" ");
    this.header = "";
    if (digits === undefined) this.answer(undefined);
    else {
      const size = Number(digits);
      const content = size <= MAX_OBJECT_MIB * 2 ** 20 ? Buffer.allocUnsafe(size) : undefined;
      this.reply = { object: { id, type, content }, remaining: size + 1 };
    }
    return chunk.subarray(end + 1);
  }

  private receiveContent(chunk: Buffer, reply: PendingObject): Buffer {
    const taken = Math.min(chunk.length, reply.remaining);
    const { content } = reply.object;
    if (content) chunk.copy(content, content.length + 1 - reply.remaining, 0, taken);
    reply.remaining -= taken;
    if (reply.remaining === 0) this.answer(reply.object);
    return chunk.subarray(taken);
  }

  private answer(object: GitObject | undefined): void {
    this.reply = undefined;
    this.requests.shift()?.resolve(object);
    if (this.requests.length === 0) this.keepAlive("unref");
  }

  private keepAlive(action: "ref" | "unref"): void {
    if (!this.child) return;
    this.child[action]();
    for (const pipe of [this.child.stdin, this.child.stdout, this.child.stderr]) (pipe as Socket)[action]();
  }
}
