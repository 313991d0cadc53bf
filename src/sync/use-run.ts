import { forkSourceOf, SWEEP_WORKFLOW } from "../sources/github/runs.ts";
import { forkCommit, type GitHub, type PullRequest, type Run } from "../sources/github.ts";
import { isAuthorised, useCommandsIn } from "./use-run/comment.ts";
import { type BenchmarkJob, benchmarkJobOf, tellNothing } from "./use-run/job-names.ts";

export { useRunVerdict } from "./use-run/verdict.ts";

const FORK_WORKFLOW = "e2e-tests.yml";
const LABELS_THAT_FORBID_REUSE = ["evals-only", "agentx-fast"];

/** The sweep whose results upstream will publish when it merges a pull request. */
interface UseRun {
  id: string;
  attempt: number;
  /** The pull request's commit that it measured. */
  commit: string;
  /** The id of the comment that names it. */
  comment: string;
  date: string;
  succeeded: boolean;
  /** Undefined where GitHub lists none, or upstream names them in a new way. */
  jobs?: BenchmarkJob[];
}

type UseRunSearch = { run: UseRun } | { reason: string; expired?: { run: string } };

function expired(id: string): UseRunSearch {
  return { reason: `/use run ${id} has expired, or does not exist`, expired: { run: id } };
}

async function commitOf(run: Run, pull: PullRequest, github: GitHub): Promise<string | { reason: string }> {
  if (run.event === "pull_request" && run.workflow === SWEEP_WORKFLOW) return run.commit;
  const fork = run.event === "workflow_dispatch" && run.workflow === FORK_WORKFLOW && forkSourceOf(run.title);
  if (!fork) return { reason: `/use run ${run.id} is not the sweep of a pull request` };
  const commit = await forkCommit(fork.shortCommit, [pull.head], github);
  return commit ?? { reason: `the commit of /use run ${run.id} is no longer served` };
}

async function useRunOf(run: Run, comment: string, pull: PullRequest, github: GitHub): Promise<UseRunSearch> {
  const { id, attempt, conclusion } = run;
  if (conclusion === null) {
    // What the last attempt measured stays measured while some jobs run again.
    const earlier = attempt > 1 ? await github.run(id, attempt - 1) : undefined;
    return earlier?.conclusion
      ? useRunOf(earlier, comment, pull, github)
      : { reason: `/use run ${id} has not finished` };
  }
  const commit = await commitOf(run, pull, github);
  if (typeof commit !== "string") return commit;
  const succeeded = conclusion === "success";
  const listed = await github.jobs(id, attempt);
  if (!listed && !succeeded)
    return { reason: `/use run ${id} failed, and GitHub no longer lists its jobs`, expired: { run: id } };
  const jobs = !listed || tellNothing(listed) ? undefined : listed.flatMap((job) => benchmarkJobOf(job) ?? []);
  const date = run.createdAt.slice(0, "YYYY-MM-DD".length);
  return { run: { id, attempt, commit, comment, date, succeeded, jobs } };
}

/** Pushes after the comment give sweeps that succeed by skipping every benchmark. */
async function latestSweep(comment: string, pull: PullRequest, github: GitHub): Promise<UseRunSearch> {
  for (const run of await github.successfulSweeps(pull)) {
    const found = await useRunOf(run, comment, pull, github);
    if ("run" in found && found.run.jobs?.length !== 0) return found;
  }
  return { reason: "/reuse-sweep-run names no run, and none of the pull request's commits has a successful sweep" };
}

/** The newest authorised command decides. As upstream, this never falls back on an older one. */
export async function findUseRun(github: GitHub, pull: PullRequest): Promise<UseRunSearch> {
  const commands = useCommandsIn(pull.comments);
  if (commands.length === 0) return { reason: "no /use comment names a run yet" };
  const command = commands.findLast(({ comment }) => isAuthorised(comment));
  if (!command) return { reason: "no /use comment is by someone known to have write access" };
  const { comment, runId } = command;
  if (comment.botVerdict === "rejected") return { reason: "upstream rejected the latest /use comment" };
  const label = pull.labels.find((each) => LABELS_THAT_FORBID_REUSE.includes(each));
  if (label) return { reason: `the label ${label} forbids the reuse of a run` };
  if (!runId) return latestSweep(comment.id, pull, github);
  const run = await github.run(runId);
  return run ? useRunOf(run, comment.id, pull, github) : expired(runId);
}
