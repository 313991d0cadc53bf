import * as z from "zod";
import { UsageError } from "../../model/errors.ts";
import { type GitHubApi, GitHubError } from "./api.ts";

export const TOKEN_NEEDS =
  'Through a fork, it must be a classic token with "public_repo" and "workflow". In your own repository, it needs ' +
  '"contents: write" and "pull-requests: write", and a workflow\'s token the Actions setting that allows it to create pull requests.';

const proposalSchema = z
  .object({
    number: z.int(),
    html_url: z.string(),
    state: z.enum(["open", "closed"]),
    merged_at: z.string().nullish(),
    title: z.string(),
    body: z.string().nullable(),
    head: z.object({ sha: z.string() }),
  })
  .transform(({ number, html_url: url, state, merged_at: mergedAt, title, body, head }) => ({
    number,
    url,
    state: mergedAt ? ("merged" as const) : state,
    title,
    body: body ?? "",
    head: head.sha,
  }));

/** A pull request of our own, as opposed to one of upstream's. */
export type Proposal = z.infer<typeof proposalSchema>;

export interface Branches {
  /** `owner:branch` */
  head: string;
  base: string;
}

interface Wording {
  title: string;
  body: string;
}

async function write<T>(api: GitHubApi, ...request: Parameters<typeof api.send<T>>): Promise<T> {
  try {
    return await api.send(...request);
  } catch (error) {
    const isRefusal = error instanceof GitHubError && [403, 404].includes(error.status ?? 0);
    if (!isRefusal || /rate limit/i.test(error.detail)) throw error;
    throw new UsageError(
      `The token may not write pull requests in ${api.repository} (${error.detail}). ${TOKEN_NEEDS}`,
    );
  }
}

/** The open one, or else the latest. */
export async function findProposal(api: GitHubApi, { head, base }: Branches): Promise<Proposal | undefined> {
  const filter = new URLSearchParams({ head, base, state: "all", sort: "created", direction: "desc" });
  const proposals = await api.get(`/pulls?${filter}`, z.array(proposalSchema));
  if (proposals) return proposals.find(({ state }) => state === "open") ?? proposals[0];
  throw new UsageError(`GitHub has no repository ${api.repository} that the token can read. Check --repository.`);
}

export async function openProposal(api: GitHubApi, branches: Branches, wording: Wording): Promise<Proposal> {
  try {
    return await write(api, "POST", "/pulls", { ...branches, ...wording }, proposalSchema);
  } catch (error) {
    // An attempt whose reply was lost may have opened it.
    const opened = error instanceof GitHubError && error.status === 422 && (await findProposal(api, branches));
    if (opened && opened.state === "open") return opened;
    throw error;
  }
}

export function editProposal(
  api: GitHubApi,
  { number }: Proposal,
  edit: Wording | { state: "closed" },
): Promise<Proposal> {
  return write(api, "PATCH", `/pulls/${number}`, edit, proposalSchema);
}

export async function commentOn(api: GitHubApi, { number }: Proposal, body: string): Promise<void> {
  await write(api, "POST", `/issues/${number}/comments`, { body }, z.unknown());
}
