import * as z from "zod";
import { UnreachableError, UsageError } from "../../model/errors.ts";
import { parseJson } from "../../model/json-value.ts";
import { type Http, type RequestOptions, ServiceError } from "../http.ts";
import { describeReply, excerpt, type HttpReply, jsonFault, type ReplyFault, retryAfterMs } from "../http-reply.ts";

export type Environment = Record<string, string | undefined>;

/** GitHub failed, or answered with something else than it should. */
export class GitHubError extends UnreachableError {
  readonly detail: string;
  readonly status?: number;

  constructor(detail: string, status?: number) {
    super(`GitHub failed (${detail}). Try again later.`);
    this.detail = detail;
    this.status = status;
  }
}

const RESOURCE_LIMITS = "RESOURCE_LIMITS_EXCEEDED";
/** The status of a GitHubError for a query that asks for too much at once. */
export const TOO_COSTLY = 413;

export interface GitHubApi {
  repository: string;
  /** A path below the repository. Undefined where GitHub has no such thing, or has it no longer. */
  get<T>(path: string, schema: z.ZodType<T>): Promise<T | undefined>;
  send<T>(method: "POST" | "PATCH", path: string, body: object, schema: z.ZodType<T>): Promise<T>;
  /** The query gets the repository as `$owner` and `$name`; the schema describes the `repository` field. */
  query<T>(text: string, variables: Record<string, unknown>, schema: z.ZodType<T>): Promise<T>;
}

export function tokenIn(env: Environment): string | undefined {
  const token = env.GITHUB_TOKEN?.trim() || env.GH_TOKEN?.trim() || undefined;
  // Node would quote a malformed header, token and all, in its own error.
  if (token && !/^[!-~]+$/.test(token)) throw new UsageError("GITHUB_TOKEN or GH_TOKEN holds more than a token.");
  return token;
}

function addressesIn(env: Environment): { rest: string; graphql: string } {
  const rest = (env.GITHUB_API_URL || "https://api.github.com").replace(/\/+$/, "");
  const graphql = env.GITHUB_GRAPHQL_URL || `${rest.replace(/\/v3$/, "")}/graphql`;
  if (![rest, graphql].every((url) => /^https?:/.test(url) && URL.canParse(url))) {
    throw new UsageError("GITHUB_API_URL and GITHUB_GRAPHQL_URL must be http(s) URLs, or unset.");
  }
  return { rest, graphql };
}

/** The origin of GitHub's pages and git repositories. */
export function serverIn(env: Environment): string {
  const { origin } = new URL(addressesIn(env).rest);
  return origin.replace("://api.", "://");
}

function explained(error: unknown): unknown {
  if (!(error instanceof ServiceError)) return error;
  if (error.status !== 401) return new GitHubError(error.message, error.status);
  return new UsageError(`GitHub did not accept the token (${error.message}). Renew GITHUB_TOKEN or GH_TOKEN.`);
}

function parsed<T>(data: unknown, schema: z.ZodType<T>): T {
  const result = schema.safeParse(data);
  if (result.success) return result.data;
  throw new GitHubError(`its reply lacks a valid ${result.error.issues[0]?.path.join(".") || "body"}`);
}

export function createGitHubApi(http: Http, repository: string, env: Environment): GitHubApi {
  async function call(url: string, options: RequestOptions): Promise<unknown> {
    const token = tokenIn(env);
    const headers = {
      accept: "application/vnd.github+json",
      ...(options.body && { "content-type": "application/json" }),
      ...(token && { authorization: `Bearer ${token}` }),
    };
    try {
      return await http.json(url, { faultOf: restFault, ...options, headers });
    } catch (error) {
      throw explained(error);
    }
  }

  function rest(path: string, options: RequestOptions = {}): Promise<unknown> {
    return call(`${addressesIn(env).rest}/repos/${repository}${path}`, options);
  }

  async function get<T>(path: string, schema: z.ZodType<T>): Promise<T | undefined> {
    try {
      return parsed(await rest(path), schema);
    } catch (error) {
      if (error instanceof GitHubError && [404, 410, 422].includes(error.status ?? 0)) return undefined;
      throw error;
    }
  }

  async function fetchGraphql(url: string, { body }: { body: string }): Promise<Response> {
    return Response.json((await call(url, { method: "POST", body, faultOf: graphqlFault })) ?? {});
  }

  async function query<T>(text: string, variables: Record<string, unknown>, schema: z.ZodType<T>): Promise<T> {
    if (!tokenIn(env)) {
      throw new UsageError(
        "Reading pull requests needs a GitHub token. Set GITHUB_TOKEN or GH_TOKEN. (`sync --git-only` needs none.)",
      );
    }
    const { graphql, GraphqlResponseError } = await import("@octokit/graphql");
    const [owner, name] = repository.split("/");
    const send = graphql.defaults({ url: addressesIn(env).graphql, request: { fetch: fetchGraphql } });
    const data = await send<{ repository?: unknown } | undefined>(text, { ...variables, owner, name }).catch(
      (error) => {
        // `graphqlFault` lets only expected errors through. Octokit wraps what our fetch throws, as its cause.
        if (!(error instanceof GraphqlResponseError)) throw error.cause ?? error;
        const limit = error.errors?.find(({ type }) => type === RESOURCE_LIMITS);
        if (limit) throw new GitHubError(excerpt(limit.message), TOO_COSTLY);
        return error.data;
      },
    );
    if (data?.repository === null) {
      throw new UsageError(`GitHub has no repository ${repository} that the token can read. Check its name.`);
    }
    return parsed(data?.repository, schema);
  }

  return {
    repository,
    get,
    query,
    send: async (method, path, body, schema) =>
      parsed(await rest(path, { method, body: JSON.stringify(body) }), schema),
  };
}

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

function rateLimitPause({ headers }: HttpReply, attempt: number): number {
  const reset = headers.get("x-ratelimit-remaining") === "0" ? Number(headers.get("x-ratelimit-reset")) : 0;
  const fallback = reset ? Math.max(reset * 1000 - Date.now(), 0) + 1000 : SECONDARY_LIMIT_PAUSE_MS * 2 ** attempt;
  return retryAfterMs(headers) ?? fallback;
}

function restFault(reply: HttpReply, attempt: number): ReplyFault | undefined {
  const isLimited = reply.status === 429 || (reply.status === 403 && /rate limit/i.test(reply.text));
  return isLimited ? { reason: describeReply(reply), waitMs: rateLimitPause(reply, attempt) } : jsonFault(reply);
}

/** Errors that a retry would repeat: a missing repository or pull request, which gives a null, or a costly query. */
function isExpected({ type, path }: GraphqlError): boolean {
  return (type === "NOT_FOUND" && (path ?? []).length <= 2) || type === RESOURCE_LIMITS;
}

/** GraphQL reports its failures with status 200, perhaps beside part of the data. A part is never used. */
function graphqlFault(reply: HttpReply, attempt: number): ReplyFault | undefined {
  const errors = errorsSchema.safeParse(parseJson(reply.text)).data?.errors ?? [];
  const limit = errors.find(({ type, message }) => type?.startsWith("RATE_LIMIT") || /rate limit/i.test(message));
  if (limit) return { reason: excerpt(limit.message), waitMs: rateLimitPause(reply, attempt) };
  const error = errors.find((each) => !isExpected(each));
  return error ? { reason: `an incomplete reply: ${excerpt(error.message)}` } : restFault(reply, attempt);
}
