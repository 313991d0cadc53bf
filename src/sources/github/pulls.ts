import * as z from "zod";
import { COMMIT_ID } from "../../model/commit-id.ts";
import { UsageError } from "../../model/errors.ts";
import { type GitHubApi, GitHubError, TOO_COSTLY } from "./api.ts";

export interface Comment {
  id: string;
  body: string;
  createdAt: string;
  association: string;
  /** How upstream's Actions bot reacted: it answers each `/use` with a thumb. */
  botVerdict?: "accepted" | "rejected";
}

export interface PullRequest {
  number: number;
  title: string;
  state: "open" | "merged" | "closed";
  head: string;
  headBranch: string;
  mergeCommit?: string;
  labels: string[];
  /** Those of the conversation, oldest first. */
  comments: Comment[];
}

export class NoSuchPullError extends UsageError {}

const MAX_PAGES = 200;
const PAGE_SIZE = 100;
const SMALL_PAGE_SIZE = 10;

const PAGE_INFO = "pageInfo { hasNextPage endCursor }";

interface Connection<T> {
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
  nodes: T[];
}

/** GitHub's lists may hold nulls, for things that were deleted. */
function nodesOf<T>(node: z.ZodType<T>): z.ZodType<T[]> {
  return z.array(node.nullable()).transform((nodes) => nodes.filter((each) => each !== null));
}

function connectionOf<T>(node: z.ZodType<T>): z.ZodType<Connection<T>> {
  const pageInfo = z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() });
  return z.object({ pageInfo, nodes: nodesOf(node) });
}

async function allNodes<T>(
  first: Connection<T>,
  pageAfter: (cursor: string | null) => Promise<Connection<T>>,
): Promise<T[]> {
  const pages = [first];
  for (let last = first; last.pageInfo.hasNextPage; pages.push(last)) {
    if (pages.length === MAX_PAGES) throw new GitHubError(`a list goes on for more than ${MAX_PAGES} pages`);
    last = await pageAfter(last.pageInfo.endCursor);
  }
  return pages.flatMap((page) => page.nodes);
}

/** Asks with `$size`, and for smaller pages from the moment that GitHub finds one too costly. */
function pagedQuery<T>(api: GitHubApi, text: string, schema: z.ZodType<T>): (variables: object) => Promise<T> {
  let size = PAGE_SIZE;
  return async function query(variables) {
    try {
      return await api.query(text, { ...variables, size }, schema);
    } catch (error) {
      const isTooCostly = error instanceof GitHubError && [502, 504, TOO_COSTLY].includes(error.status ?? 0);
      if (!isTooCostly || size === SMALL_PAGE_SIZE) throw error;
      size = SMALL_PAGE_SIZE;
      return query(variables);
    }
  };
}

const QUERY = `query PullRequest($owner: String!, $name: String!, $number: Int!, $size: Int!, $after: String) {
  repository(owner: $owner, name: $name) {
    pullRequest(number: $number) {
      title state headRefOid headRefName mergeCommit { oid }
      labels(first: 100) { nodes { name } }
      comments(first: $size, after: $after) {
        ${PAGE_INFO}
        nodes {
          url body createdAt authorAssociation
          reactionGroups { content reactors(first: 20) { nodes { ... on Bot { login } ... on User { login } } } }
        }
      }
    }
  }
}`;

const STATES = { OPEN: "open", MERGED: "merged", CLOSED: "closed" } as const;

export const commitIdSchema = z.string().regex(COMMIT_ID);

const labelsSchema = z
  .object({ nodes: nodesOf(z.object({ name: z.string() })) })
  .transform(({ nodes }) => nodes.map(({ name }) => name));

const reactorsSchema = z.object({ nodes: nodesOf(z.object({ login: z.string().optional() })) });

const commentSchema = z.object({
  url: z.string(),
  body: z.string(),
  createdAt: z.iso.datetime(),
  authorAssociation: z.string(),
  reactionGroups: z.array(z.object({ content: z.string(), reactors: reactorsSchema })).nullable(),
});

const pullSchema = z.object({
  title: z.string(),
  state: z.enum(["OPEN", "MERGED", "CLOSED"]),
  headRefOid: commitIdSchema,
  headRefName: z.string(),
  mergeCommit: z.object({ oid: commitIdSchema }).nullable(),
  labels: labelsSchema,
  comments: connectionOf(commentSchema),
});

function botVerdictOf({ reactionGroups }: z.infer<typeof commentSchema>): Comment["botVerdict"] {
  const reactions = (reactionGroups ?? [])
    .filter(({ reactors }) => reactors.nodes.some(({ login = "" }) => /^github-actions(\[bot\])?$/.test(login)))
    .map(({ content }) => content);
  if (reactions.includes("THUMBS_DOWN")) return "rejected";
  return reactions.includes("THUMBS_UP") ? "accepted" : undefined;
}

function commentOf(node: z.infer<typeof commentSchema>): Comment {
  const { url, body, createdAt, authorAssociation: association } = node;
  return { id: /\d+$/.exec(url)?.[0] ?? "", body, createdAt, association, botVerdict: botVerdictOf(node) };
}

export async function readPullRequest(api: GitHubApi, number: number): Promise<PullRequest> {
  const query = pagedQuery(api, QUERY, z.object({ pullRequest: pullSchema.nullable() }));
  async function readPage(after: string | null): Promise<z.infer<typeof pullSchema>> {
    const { pullRequest } = await query({ number, after });
    if (!pullRequest) throw new NoSuchPullError(`${api.repository} has no pull request ${number}. Check the number.`);
    return pullRequest;
  }

  const pull = await readPage(null);
  const comments = await allNodes(pull.comments, async (after) => (await readPage(after)).comments);
  return {
    number,
    title: pull.title,
    state: STATES[pull.state],
    head: pull.headRefOid,
    headBranch: pull.headRefName,
    mergeCommit: pull.mergeCommit?.oid,
    labels: pull.labels,
    comments: comments.map(commentOf),
  };
}

export interface OpenPullRequest {
  number: number;
  title: string;
  draft: boolean;
  baseBranch: string;
  head: string;
  labels: string[];
}

const OPEN_QUERY = `query OpenPullRequests($owner: String!, $name: String!, $size: Int!, $after: String) {
  repository(owner: $owner, name: $name) {
    pullRequests(states: OPEN, first: $size, after: $after, orderBy: {field: CREATED_AT, direction: ASC}) {
      ${PAGE_INFO}
      nodes {
        number title isDraft baseRefName headRefOid
        labels(first: 100) { nodes { name } }
      }
    }
  }
}`;

const nodeSchema = z.object({
  number: z.int(),
  title: z.string(),
  isDraft: z.boolean(),
  baseRefName: z.string(),
  headRefOid: commitIdSchema,
  labels: labelsSchema,
});

/** Oldest first. */
export async function readOpenPullRequests(api: GitHubApi): Promise<OpenPullRequest[]> {
  const schema = z.object({ pullRequests: connectionOf(nodeSchema) });
  const query = pagedQuery(api, OPEN_QUERY, schema);
  const readPage = async (after: string | null): Promise<z.infer<typeof schema>["pullRequests"]> =>
    (await query({ after })).pullRequests;
  const nodes = await allNodes(await readPage(null), readPage);
  return nodes.map(({ isDraft: draft, baseRefName: baseBranch, headRefOid: head, ...rest }) => ({
    ...rest,
    draft,
    baseBranch,
    head,
  }));
}
