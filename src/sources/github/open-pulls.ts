import * as z from "zod";
import { type GitHubApi, GitHubError } from "./api.ts";
import { allNodes, type Connection, connectionOf, PAGE_INFO } from "./paging.ts";
import { commitIdSchema, labelsSchema } from "./pulls.ts";

const PAGE_SIZE = 40;
const SMALL_PAGE_SIZE = 10;

export interface OpenPullRequest {
  number: number;
  title: string;
  draft: boolean;
  baseBranch: string;
  head: string;
  labels: string[];
  /** Absent where GitHub does not list them all. */
  files?: string[];
}

const OPEN_QUERY = `query OpenPullRequests($owner: String!, $name: String!, $size: Int!, $after: String) {
  repository(owner: $owner, name: $name) {
    pullRequests(states: OPEN, first: $size, after: $after, orderBy: {field: CREATED_AT, direction: ASC}) {
      ${PAGE_INFO}
      nodes {
        number title isDraft baseRefName headRefOid changedFiles
        labels(first: 100) { nodes { name } }
        files(first: 100) { ${PAGE_INFO} nodes { path } }
      }
    }
  }
}`;

const FILES_QUERY = `query ChangedFiles($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) {
    pullRequest(number: $number) { files(first: 100, after: $after) { ${PAGE_INFO} nodes { path } } }
  }
}`;

const filesSchema = connectionOf(z.object({ path: z.string() }))
  .nullable()
  .transform((files) => files ?? { pageInfo: { hasNextPage: false, endCursor: null }, nodes: [] });

const nodeSchema = z.object({
  number: z.int(),
  title: z.string(),
  isDraft: z.boolean(),
  baseRefName: z.string(),
  headRefOid: commitIdSchema,
  changedFiles: z.int(),
  labels: labelsSchema,
  files: filesSchema,
});
type Node = z.infer<typeof nodeSchema>;

async function withAllFiles(api: GitHubApi, node: Node): Promise<OpenPullRequest> {
  const { number, title, labels } = node;
  const schema = z.object({ pullRequest: z.object({ files: filesSchema }) });
  const files = await allNodes(
    node.files,
    async (after) => (await api.query(FILES_QUERY, { number, after }, schema)).pullRequest.files,
  );
  const paths = files.length < node.changedFiles ? undefined : files.map(({ path }) => path);
  return {
    number,
    title,
    draft: node.isDraft,
    baseBranch: node.baseRefName,
    head: node.headRefOid,
    labels,
    files: paths,
  };
}

/** Oldest first. */
export async function readOpenPullRequests(api: GitHubApi): Promise<OpenPullRequest[]> {
  const schema = z.object({ pullRequests: connectionOf(nodeSchema) });
  let size = PAGE_SIZE;

  async function readPage(after: string | null): Promise<Connection<Node>> {
    try {
      return (await api.query(OPEN_QUERY, { size, after }, schema)).pullRequests;
    } catch (error) {
      // This is how GitHub ends a query that takes it too long.
      const wasTooSlow = error instanceof GitHubError && (error.status === 502 || error.status === 504);
      if (!wasTooSlow || size === SMALL_PAGE_SIZE) throw error;
      size = SMALL_PAGE_SIZE;
      return readPage(after);
    }
  }

  const nodes = await allNodes(await readPage(null), readPage);
  return Promise.all(nodes.map((node) => withAllFiles(api, node)));
}
