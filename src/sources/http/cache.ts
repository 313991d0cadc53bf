import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { digestOf } from "../digest.ts";
import type { Reply } from "./reply.ts";

export function replyFile(cacheDir: string, url: string, headers: Headers): string {
  return join(cacheDir, digestOf(`${url} ${headers.get("accept")}`));
}

/** Undefined where the file is absent or damaged: its first line is a digest of the rest. */
export function readReply(file: string): Reply | undefined {
  try {
    const [digest, json = ""] = readFileSync(file, "utf8").split("\n");
    if (digest !== digestOf(json)) return undefined;
    const { headers, text } = JSON.parse(json);
    return { status: 200, headers: new Headers(headers), text };
  } catch {
    return undefined;
  }
}

/** Keeps a reply that the server can later confirm by its ETag. */
export function keepReply(file: string, { status, headers, text }: Reply): void {
  if (status !== 200 || !headers.has("etag") || headers.get("cache-control")?.includes("no-store")) return;
  const json = JSON.stringify({ headers: [...headers].filter(([name]) => name !== "set-cookie"), text });
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(`${file}.${process.pid}`, `${digestOf(json)}\n${json}`);
    renameSync(`${file}.${process.pid}`, file);
  } catch {
    // A cache that cannot be written costs only a download.
  }
}
