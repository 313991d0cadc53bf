import * as z from "zod";
import { GitHubError } from "./api.ts";

const MAX_PAGES = 200;

export const PAGE_INFO = "pageInfo { hasNextPage endCursor }";

export interface Connection<T> {
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
  nodes: T[];
}

/** GitHub's lists may hold nulls, for things that were deleted. */
export function nodesOf<T>(node: z.ZodType<T>): z.ZodType<T[]> {
  return z.array(node.nullable()).transform((nodes) => nodes.filter((each) => each !== null));
}

export function connectionOf<T>(node: z.ZodType<T>): z.ZodType<Connection<T>> {
  const pageInfo = z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() });
  return z.object({ pageInfo, nodes: nodesOf(node) });
}

export async function allNodes<T>(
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
