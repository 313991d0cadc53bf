import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { parseJson } from "../model/json-value.ts";
import { printable } from "../model/plain-text.ts";

const MAX_REPLY_MIB = 64;
const MAX_REPLY_BYTES = MAX_REPLY_MIB * 2 ** 20;
const MAX_EXCERPT = 200;

export interface HttpReply {
  status: number;
  headers: Headers;
  text: string;
}

/** A request failed. `status` is absent where no reply came. */
export class ServiceError extends Error {
  readonly status?: number;

  constructor(message: string, status?: number) {
    super(message);
    this.status = status;
  }
}

/** Some servers compress a reply without saying so. */
export async function readBody(response: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > MAX_REPLY_BYTES) throw new Error(`the reply is larger than ${MAX_REPLY_MIB} MiB`);
    chunks.push(chunk);
  }
  const bytes = Buffer.concat(chunks);
  const isGzip = bytes[0] === 0x1f && bytes[1] === 0x8b;
  return (isGzip ? await promisify(gunzip)(bytes, { maxOutputLength: MAX_REPLY_BYTES }) : bytes).toString();
}

export function excerpt(text: string): string {
  return printable(text.replace(/\s+/g, " ").slice(0, MAX_EXCERPT));
}

/** The status, with the server's own explanation where it gives one. */
export function describeReply({ status, text }: HttpReply): string {
  if (/^\s*</.test(text)) return `HTTP ${status} with an HTML page`;
  const { message, error } = (parseJson(text) ?? {}) as { message?: unknown; error?: unknown };
  const explanation = message ?? error;
  return typeof explanation === "string" ? `HTTP ${status}: ${excerpt(explanation)}` : `HTTP ${status}`;
}

/** A problem with a reply that a retry might cure. */
export interface ReplyFault {
  reason: string;
  /** How long the server wants to be left alone. */
  waitMs?: number;
}

/** `attempt` counts from 0. */
export type FaultFinder = (reply: HttpReply, attempt: number) => ReplyFault | undefined;

/** Retry-After holds seconds or a date. */
export function retryAfterMs(headers: Headers): number | undefined {
  const value = headers.get("retry-after")?.trim() ?? "";
  const ms = /^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(ms, 0);
}

export function statusFault(reply: HttpReply): ReplyFault | undefined {
  const { status } = reply;
  const waitMs = retryAfterMs(reply.headers);
  const mayPass = status === 408 || status === 429 || status >= 500 || (status === 403 && waitMs !== undefined);
  return mayPass ? { reason: describeReply(reply), waitMs } : undefined;
}

/** Proxies send their error pages with status 200, and replies get cut short. */
export function jsonFault(reply: HttpReply): ReplyFault | undefined {
  if (reply.status !== 200 || parseJson(reply.text) !== undefined) return undefined;
  return { reason: `${describeReply(reply)}, which is not JSON` };
}
