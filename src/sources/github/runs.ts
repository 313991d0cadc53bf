import * as z from "zod";
import { range } from "../../model/collections.ts";
import { type GitHubApi, GitHubError } from "./api.ts";
import { commitIdSchema, type PullRequest } from "./pulls.ts";

const PAGE_SIZE = 100;
/** GitHub lists at most 250 commits of a pull request. */
const COMMIT_PAGES = [1, 2, 3];
const FORK_TITLE = /^e2e Test - External PR #(\d+) @ ([0-9a-f]{7,40})\b/;

export const SWEEP_WORKFLOW_FILE = "run-sweep.yml";

export interface WorkflowRun {
  id: string;
  attempt: number;
  title: string;
  /** What GitHub calls its head. For a fork's run, that is a commit of main and not what ran. */
  commit: string;
  event: string;
  /** The name of the workflow's file. */
  workflow: string;
  /** Null until the run has finished. */
  conclusion: string | null;
  createdAt: string;
}

export interface WorkflowJob {
  id: string;
  name: string;
  conclusion: string | null;
}

const idSchema = z.union([z.int(), z.string().regex(/^\d+$/)]).transform(String);

const runSchema = z
  .object({
    id: idSchema,
    run_attempt: z.int(),
    display_title: z.string(),
    head_sha: commitIdSchema,
    event: z.string(),
    path: z.string(),
    status: z.string().nullable(),
    conclusion: z.string().nullable(),
    created_at: z.iso.datetime(),
  })
  .transform(
    (run): WorkflowRun => ({
      id: run.id,
      attempt: run.run_attempt,
      title: run.display_title,
      commit: run.head_sha,
      event: run.event,
      workflow: run.path.replace(/@.*/, "").replace(/.*\//, ""),
      conclusion: run.status === "completed" ? run.conclusion : null,
      createdAt: run.created_at,
    }),
  );

const jobsSchema = z.object({
  total_count: z.int().max(100_000),
  jobs: z.array(z.object({ id: idSchema, name: z.string(), conclusion: z.string().nullable() })),
});

function runPath(id: string, attempt?: number): string {
  return `/actions/runs/${encodeURIComponent(id)}${attempt ? `/attempts/${attempt}` : ""}`;
}

/** A fork's pull request is swept by a dispatch on main, and only the run's title says what it checked out. */
export function forkSourceOf(title: string): { pr: number; shortCommit: string } | undefined {
  const [, pr, shortCommit] = FORK_TITLE.exec(title.trim()) ?? [];
  return shortCommit ? { pr: Number(pr), shortCommit } : undefined;
}

export function readRun(api: GitHubApi, id: string, attempt?: number): Promise<WorkflowRun | undefined> {
  return api.get(runPath(id, attempt), runSchema);
}

export async function readJobs(api: GitHubApi, id: string, attempt: number): Promise<WorkflowJob[] | undefined> {
  const path = `${runPath(id, attempt)}/jobs?per_page=${PAGE_SIZE}`;
  const first = await api.get(`${path}&page=1`, jobsSchema);
  if (!first) return undefined;
  const morePages = range(Math.ceil(first.total_count / PAGE_SIZE) - 1, 2);
  const rest = await Promise.all(morePages.map((page) => api.get(`${path}&page=${page}`, jobsSchema)));
  const jobs = [first, ...rest].flatMap((page) => page?.jobs ?? []);
  if (jobs.length < first.total_count) throw new GitHubError(`it listed only some of the jobs of run ${id}`);
  return jobs;
}

/** Newest first. */
export async function readSuccessfulSweeps(api: GitHubApi, pull: PullRequest): Promise<WorkflowRun[]> {
  const filter = `event=pull_request&status=success&branch=${encodeURIComponent(pull.headBranch)}`;
  const path = `/actions/workflows/${SWEEP_WORKFLOW_FILE}/runs?${filter}&per_page=${PAGE_SIZE}`;
  const runs = (await api.get(path, z.object({ workflow_runs: z.array(runSchema) })))?.workflow_runs ?? [];
  const commits = new Set<string>();
  for (const page of COMMIT_PAGES) {
    const pagePath = `/pulls/${pull.number}/commits?per_page=${PAGE_SIZE}&page=${page}`;
    const listed = (await api.get(pagePath, z.array(z.object({ sha: commitIdSchema })))) ?? [];
    for (const { sha } of listed) commits.add(sha);
    if (listed.length < PAGE_SIZE) break;
  }
  return runs.filter((run) => commits.has(run.commit));
}

export async function readFullCommitId(api: GitHubApi, short: string): Promise<string | undefined> {
  const commit = await api.get(`/commits/${encodeURIComponent(short)}?per_page=1`, z.object({ sha: commitIdSchema }));
  // A branch of that name would win over the commit.
  return commit?.sha.startsWith(short) ? commit.sha : undefined;
}
