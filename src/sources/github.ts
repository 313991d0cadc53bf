import { remember } from "../model/collections.ts";
import { createGitHubApi, type Environment } from "./github/api.ts";
import { type OpenPullRequest, type PullRequest, readOpenPullRequests, readPullRequest } from "./github/pulls.ts";
import {
  readFullCommitId,
  readJobs,
  readRun,
  readSuccessfulSweeps,
  type WorkflowJob,
  type WorkflowRun,
} from "./github/runs.ts";
import type { Http } from "./http.ts";

export type { OpenPullRequest, PullRequest, WorkflowJob, WorkflowRun };

/**
 * Upstream on GitHub. An outage is an UnreachableError, and a missing or refused token a UsageError.
 * Only the first two methods need a token.
 */
export interface GitHub {
  /** Throws a UsageError if there is none. */
  pullRequest(number: number): Promise<PullRequest>;
  openPullRequests(): Promise<OpenPullRequest[]>;
  /** By default its latest attempt. Undefined if the run has expired, or never was. */
  run(id: string, attempt?: number): Promise<WorkflowRun | undefined>;
  /** Undefined if the run has expired. */
  jobs(id: string, attempt: number): Promise<WorkflowJob[] | undefined>;
  /** The sweeps that succeeded on one of the pull request's commits, newest first. */
  successfulSweeps(pull: PullRequest): Promise<WorkflowRun[]>;
  expandCommit(short: string): Promise<string | undefined>;
}

/** The full id of the commit that a fork's run names in its title. GitHub is asked only if it is none of `heads`. */
export async function forkCommit(
  shortCommit: string,
  heads: (string | undefined)[],
  github: Pick<GitHub, "expandCommit">,
): Promise<string | undefined> {
  return heads.find((head) => head?.startsWith(shortCommit)) ?? github.expandCommit(shortCommit);
}

export function createGitHub(http: Http, { repository, env }: { repository: string; env: Environment }): GitHub {
  const api = createGitHubApi(http, repository, env);
  const pulls = new Map<number, Promise<PullRequest>>();
  return {
    pullRequest: (number) => remember(pulls, number, () => readPullRequest(api, number)),
    openPullRequests: () => readOpenPullRequests(api),
    run: (id, attempt) => readRun(api, id, attempt),
    jobs: (id, attempt) => readJobs(api, id, attempt),
    successfulSweeps: (pull) => readSuccessfulSweeps(api, pull),
    expandCommit: (short) => readFullCommitId(api, short),
  };
}
