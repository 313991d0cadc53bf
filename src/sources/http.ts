import { setTimeout as realSleep } from "node:timers/promises";
import pLimit, { type LimitFunction } from "p-limit";
import { remember } from "../model/collections.ts";
import { messageOf } from "../model/errors.ts";
import { parseJson } from "../model/json-value.ts";
import { folderCache } from "./disk-cache.ts";
import {
  describeReply,
  type FaultFinder,
  type HttpReply,
  jsonFault,
  type ReplyFault,
  readBody,
  ServiceError,
  statusFault,
} from "./http-reply.ts";

export { type HttpReply, ServiceError };

const REQUESTS_PER_HOST = 8;
const TIMEOUT_MS = 30_000;
const RETRY_DELAYS_MS = [200, 600, 1800];
const MAX_WAIT_MS = 120_000;
const MAX_REDIRECTS = 5;
const TIMED_OUT = "no reply in time";

export interface RequestOptions {
  method?: string;
  /** `authorization` goes to the URL's own origin only, and is blanked wherever a server repeats it. */
  headers?: Record<string, string>;
  body?: string;
  /** With `manual`, a redirect is returned as it is. */
  redirect?: "follow" | "manual";
  /** Finds faults worth a retry besides timeouts, 429 and 5xx. */
  faultOf?: FaultFinder;
}

/** Every method throws a ServiceError once its retries are used up. */
export interface Http {
  /** Also returns replies such as 401 and 404. */
  request(url: string, options?: RequestOptions): Promise<HttpReply>;
  /** Throws for any status but 2xx. */
  text(url: string, options?: RequestOptions): Promise<string>;
  json(url: string, options?: RequestOptions): Promise<unknown>;
}

interface HttpOptions {
  fetch?: typeof fetch;
  sleep?: (ms: number) => Promise<unknown>;
  /** Where replies are kept, to be confirmed by their ETags. */
  cacheDir?: string;
  timeoutMs?: number;
}

type RequestAttempt = { reply: HttpReply; fault?: undefined } | { reply?: HttpReply; fault: ReplyFault };

interface KeptReply {
  headers: [string, string][];
  text: string;
}

/** A reply is worth keeping only if the server can later confirm it by its ETag. */
function canRevalidate({ status, headers }: HttpReply): boolean {
  return status === 200 && headers.has("etag") && !headers.get("cache-control")?.includes("no-store");
}

function withoutToken(text: string, { headers }: RequestOptions): string {
  const secret = new Headers(headers).get("authorization")?.split(" ").at(-1) ?? "";
  // Something shorter is no real token, and may well occur in honest text.
  return secret.length < 12 ? text : text.replaceAll(secret, "***");
}

function networkFault(error: unknown): ReplyFault {
  if (error instanceof Error && error.name === "TimeoutError") return { reason: TIMED_OUT };
  const cause = (error instanceof Error && error.cause) || error;
  return { reason: messageOf(cause) || String((cause as NodeJS.ErrnoException).code) };
}

async function send(url: URL, headers: Headers, options: RequestOptions, client: HttpOptions): Promise<HttpReply> {
  const { method = "GET", body } = options;
  const signal = AbortSignal.timeout(client.timeoutMs ?? TIMEOUT_MS);
  let target = url;
  for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
    const response = await (client.fetch ?? fetch)(target.href, { method, headers, body, signal, redirect: "manual" });
    const reply = { status: response.status, headers: response.headers, text: await readBody(response) };
    const location = [301, 302, 303, 307, 308].includes(reply.status) && reply.headers.get("location");
    if (!location || options.redirect === "manual") return { ...reply, text: withoutToken(reply.text, options) };
    target = new URL(location, target);
    if (target.origin !== url.origin) headers.delete("authorization");
  }
  throw new Error("too many redirects");
}

async function attemptOnce(
  url: URL,
  options: RequestOptions,
  client: HttpOptions,
  attempt: number,
): Promise<RequestAttempt> {
  const headers = new Headers({ "user-agent": "agentx-mirror", ...options.headers });
  const isCacheable = (options.method ?? "GET") === "GET";
  const cache = isCacheable && client.cacheDir ? folderCache<KeptReply>(client.cacheDir) : undefined;
  const key = `${url.href} ${headers.get("accept")}`;
  const stored = cache?.get(key);
  const kept = stored && { status: 200, headers: new Headers(stored.headers), text: stored.text };
  if (kept) headers.set("if-none-match", kept.headers.get("etag") ?? "");
  try {
    const reply = await send(url, headers, options, client);
    if (kept && reply.status === 304) return { reply: kept };
    const fault = options.faultOf?.(reply, attempt) ?? statusFault(reply);
    if (fault) return { reply, fault };
    if (canRevalidate(reply)) {
      cache?.set(key, { headers: [...reply.headers].filter(([name]) => name !== "set-cookie"), text: reply.text });
    }
    return { reply };
  } catch (error) {
    return { fault: networkFault(error) };
  }
}

function requestError(url: URL, reason: string, status?: number): ServiceError {
  return new ServiceError(`${url.host}${url.pathname}: ${reason}`, status);
}

export function createHttp(client: HttpOptions = {}): Http {
  const limits = new Map<string, LimitFunction>();
  /** Servers that asked for a longer pause than a command can make are not asked again. */
  const refusals = new Map<string, ServiceError>();

  async function withRetries(url: URL, options: RequestOptions): Promise<HttpReply> {
    const quota = `${options.method ?? "GET"} ${url.origin}`;
    for (let attempt = 0; ; attempt++) {
      if (refusals.has(quota)) throw refusals.get(quota);
      const { reply, fault } = await attemptOnce(url, options, client, attempt);
      if (!fault) return reply;
      // A timeout has already cost a long wait, so it gets one more try only.
      const delay = fault.reason === TIMED_OUT && attempt > 0 ? undefined : RETRY_DELAYS_MS[attempt];
      const { waitMs = 0 } = fault;
      const reason = withoutToken(fault.reason, options);
      if (waitMs > MAX_WAIT_MS) {
        refusals.set(quota, new ServiceError(`${url.host} asks for a long pause: ${reason}`, reply?.status));
      } else if (delay === undefined) throw requestError(url, reason, reply?.status);
      else await (client.sleep ?? realSleep)(Math.max(delay, waitMs));
    }
  }

  async function request(address: string, options: RequestOptions = {}): Promise<HttpReply> {
    if (!URL.canParse(address)) throw new ServiceError(`${address} is not a URL`);
    const url = new URL(address);
    return remember(limits, url.origin, () => pLimit(REQUESTS_PER_HOST))(() => withRetries(url, options));
  }

  async function text(url: string, options?: RequestOptions): Promise<string> {
    const reply = await request(url, options);
    if (reply.status >= 300) throw requestError(new URL(url), describeReply(reply), reply.status);
    return reply.text;
  }

  async function json(url: string, options: RequestOptions = {}): Promise<unknown> {
    const faultOf: FaultFinder = (reply, attempt) => options.faultOf?.(reply, attempt) ?? jsonFault(reply);
    const body = await text(url, { ...options, headers: { accept: "application/json", ...options.headers }, faultOf });
    return parseJson(body);
  }

  return { request, text, json };
}
