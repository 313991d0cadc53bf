import { describeReply, parseJson, type Reply } from "./reply.ts";

/** Something wrong with a reply that may pass. */
export interface Fault {
  reason: string;
  /** How long the server wants to be left alone. */
  waitMs?: number;
}

/** `attempt` counts from 0. */
export type FaultFinder = (reply: Reply, attempt: number) => Fault | undefined;

/** Retry-After holds seconds or a date. */
export function retryAfterMs(headers: Headers): number | undefined {
  const value = headers.get("retry-after")?.trim() ?? "";
  const ms = /^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(ms, 0);
}

export function statusFault(reply: Reply): Fault | undefined {
  const { status } = reply;
  const waitMs = retryAfterMs(reply.headers);
  const mayPass = status === 408 || status === 429 || status >= 500 || (status === 403 && waitMs !== undefined);
  return mayPass ? { reason: describeReply(reply), waitMs } : undefined;
}

/** Proxies send their error pages with status 200, and replies get cut short. */
export function jsonFault(reply: Reply): Fault | undefined {
  if (reply.status !== 200 || parseJson(reply.text) !== undefined) return undefined;
  return { reason: `${describeReply(reply)}, which is not JSON` };
}
