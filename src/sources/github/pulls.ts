import * as z from "zod";
import { COMMIT_ID } from "../../model/commit-id.ts";
import { UsageError } from "../../model/errors.ts";
import type { GitHubApi } from "./api.ts";
import { allNodes, connectionOf, nodesOf, PAGE_INFO } from "./paging.ts";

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

const QUERY = `query PullRequest($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) {
    pullRequest(number: $number) {
      title state headRefOid headRefName mergeCommit { oid }
      labels(first: 100) { nodes { name } }
      comments(first: 100, after: $after) {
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

export const labelsSchema = z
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
  async function readPage(after: string | null): Promise<z.infer<typeof pullSchema>> {
    const { pullRequest } = await api.query(QUERY, { number, after }, z.object({ pullRequest: pullSchema.nullable() }));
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
