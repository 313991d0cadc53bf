import * as z from "zod";
import { type Fault, jsonFault, retryAfterMs } from "../http/faults.ts";
import { describeReply, excerpt, parseJson, type Reply } from "../http/reply.ts";

const SECONDARY_LIMIT_PAUSE_MS = 60_000;

const errorsSchema = z.object({
  errors: z.array(
    z.object({
      type: z.string().optional(),
      message: z.string().default(""),
      path: z.array(z.union([z.string(), z.number()])).nullish(),
    }),
  ),
});
type GraphqlError = z.infer<typeof errorsSchema>["errors"][number];

function rateLimitPause({ headers }: Reply, attempt: number): number {
  const reset = headers.get("x-ratelimit-remaining") === "0" ? Number(headers.get("x-ratelimit-reset")) : 0;
  const fallback = reset ? Math.max(reset * 1000 - Date.now(), 0) + 1000 : SECONDARY_LIMIT_PAUSE_MS * 2 ** attempt;
  return retryAfterMs(headers) ?? fallback;
}

export function restFault(reply: Reply, attempt: number): Fault | undefined {
  const isLimited = reply.status === 429 || (reply.status === 403 && /rate limit/i.test(reply.text));
  return isLimited ? { reason: describeReply(reply), waitMs: rateLimitPause(reply, attempt) } : jsonFault(reply);
}

/** A missing repository or pull request is an answer, and so is a diff too large to list. Both leave a null. */
function isAnswer({ type, path }: GraphqlError): boolean {
  return (type === "NOT_FOUND" && (path ?? []).length <= 2) || (path ?? []).includes("files");
}

/** GraphQL reports its failures with status 200, perhaps beside part of the data. A part is never used. */
export function graphqlFault(reply: Reply, attempt: number): Fault | undefined {
  const errors = errorsSchema.safeParse(parseJson(reply.text)).data?.errors ?? [];
  const limit = errors.find(({ type, message }) => type?.startsWith("RATE_LIMIT") || /rate limit/i.test(message));
  if (limit) return { reason: excerpt(limit.message), waitMs: rateLimitPause(reply, attempt) };
  const error = errors.find((each) => !isAnswer(each));
  return error ? { reason: `an incomplete reply: ${excerpt(error.message)}` } : restFault(reply, attempt);
}
