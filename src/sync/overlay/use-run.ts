import { compareText } from "../../model/collections.ts";
import { type Result, success } from "../../model/result.ts";
import type { Comment } from "../../sources/github/pulls.ts";
import { forkSourceOf, SWEEP_WORKFLOW_FILE } from "../../sources/github/runs.ts";
import { forkCommit, type GitHub, type PullRequest, type WorkflowRun } from "../../sources/github.ts";
import { type BenchmarkJob, benchmarkJobOf, tellNothing, unverified } from "./use-jobs.ts";

const COMMAND = /^(?:\/use[ \t]+(\d+)|\/reuse-sweep-run(?:[ \t]+(\d+))?)$/;
const TRUSTED_ASSOCIATIONS = ["OWNER", "MEMBER", "COLLABORATOR"];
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
  jobs: BenchmarkJob[];
}

/** `forgottenRun` is a run of which GitHub can no longer say what it measured. */
type UseRunSearch = Result<UseRun> & { forgottenRun?: string };

function expired(id: string): UseRunSearch {
  return { ...unverified(`/use run ${id} has expired, or does not exist`), forgottenRun: id };
}

async function commitOf(run: WorkflowRun, pull: PullRequest, github: GitHub): Promise<Result<string>> {
  if (run.event === "pull_request" && run.workflow === SWEEP_WORKFLOW_FILE) return success(run.commit);
  const fork = run.event === "workflow_dispatch" && run.workflow === FORK_WORKFLOW && forkSourceOf(run.title);
  if (!fork) return unverified(`/use run ${run.id} is not the sweep of a pull request`);
  const commit = await forkCommit(fork.shortCommit, [pull.head], github);
  return commit ? success(commit) : unverified(`the commit of /use run ${run.id} is no longer served`);
}

async function useRunOf(run: WorkflowRun, comment: string, pull: PullRequest, github: GitHub): Promise<UseRunSearch> {
  const { id, attempt, conclusion } = run;
  if (conclusion === null) {
    // What the last attempt measured stays measured while some jobs run again.
    const earlier = attempt > 1 ? await github.run(id, attempt - 1) : undefined;
    return earlier?.conclusion
      ? useRunOf(earlier, comment, pull, github)
      : unverified(`/use run ${id} has not finished`);
  }
  const commit = await commitOf(run, pull, github);
  if (!commit.ok) return commit;
  const succeeded = conclusion === "success";
  const listed = await github.jobs(id, attempt);
  if (!listed || tellNothing(listed)) {
    const cause = listed ? "none of its jobs is named like a benchmark" : "GitHub does not list its jobs";
    return { ...unverified(`/use run ${id} does not say what it measured: ${cause}`), forgottenRun: id };
  }
  const jobs = listed.flatMap((job) => benchmarkJobOf(job) ?? []);
  const date = run.createdAt.slice(0, "YYYY-MM-DD".length);
  return success({ id, attempt, commit: commit.value, comment, date, succeeded, jobs });
}

/** Pushes after the comment give sweeps that succeed by skipping every benchmark. */
async function latestSweep(comment: string, pull: PullRequest, github: GitHub): Promise<UseRunSearch> {
  for (const run of await github.successfulSweeps(pull)) {
    const found = await useRunOf(run, comment, pull, github);
    if (found.ok ? found.value.jobs.length > 0 : found.forgottenRun) return found;
  }
  return unverified("/reuse-sweep-run names no run, and none of the pull request's commits has a successful sweep");
}

/** The newest authorised command decides. As upstream, this never falls back on an older one. */
export async function findUseRun(github: GitHub, pull: PullRequest): Promise<UseRunSearch> {
  const commands = useCommandsIn(pull.comments);
  if (commands.length === 0) return unverified("no /use comment names a run yet");
  const command = commands.findLast(({ comment }) => isAuthorised(comment));
  if (!command) return unverified("no /use comment is by someone known to have write access");
  const { comment, runId } = command;
  if (comment.botVerdict === "rejected") return unverified("upstream rejected the latest /use comment");
  const label = pull.labels.find((each) => LABELS_THAT_FORBID_REUSE.includes(each));
  if (label) return unverified(`the label ${label} forbids the reuse of a run`);
  if (!runId) return latestSweep(comment.id, pull, github);
  const run = await github.run(runId);
  return run ? useRunOf(run, comment.id, pull, github) : expired(runId);
}

interface UseCommand {
  comment: Comment;
  /** Absent for a bare `/reuse-sweep-run`, which means the latest successful sweep. */
  runId?: string;
}

/** Only upstream can ask who has write access. Its bot's verdict also vouches for members who are private. */
function isAuthorised({ botVerdict, association }: Comment): boolean {
  return botVerdict === "accepted" || TRUSTED_ASSOCIATIONS.includes(association);
}

/** The last command of each comment that has one, oldest first. */
function useCommandsIn(comments: Comment[]): UseCommand[] {
  return comments
    .toSorted((a, b) => compareText(a.createdAt, b.createdAt))
    .flatMap((comment) => {
      const matches = comment.body.split(/\r\n?|\n/).map((line) => COMMAND.exec(line.trim()));
      const last = matches.findLast((match) => match !== null);
      return last ? [{ comment, runId: last[1] ?? last[2] }] : [];
    });
}
